export interface Problem {
  /** An `error` is something that could not be read. A `warning` loses no entity. */
  severity: 'error' | 'warning';
  file: string;
  /** Where in the file, such as `line 12` or `record 3`. */
  record?: string;
  message: string;
}

/** A fault in one record. The reader lists it and goes on with the next. */
export class RecordError extends Error {}

/** Collects the problems of one file. */
export class ProblemLog {
  readonly problems: Problem[] = [];
  readonly #file: string;
  readonly #tallies = new Map<string, { problem: Problem; count: number }>();

  constructor(file: string) {
    this.#file = file;
  }

  error(record: string | undefined, message: string): void {
    this.problems.push({ severity: 'error', file: this.#file, record, message });
  }

  warn(record: string | undefined, message: string): void {
    this.problems.push({ severity: 'warning', file: this.#file, record, message });
  }

  /** Warns once of a kind of thing that may happen often, at its first place and with its count. */
  count(record: string | undefined, kind: string): void {
    let tally = this.#tallies.get(kind);
    if (!tally) {
      this.warn(record, kind);
      this.#tallies.set(kind, (tally = { problem: this.problems.at(-1)!, count: 0 }));
    }
    if (++tally.count > 1) tally.problem.message = `${kind} This happens ${tally.count} times in the file.`;
  }

  /** Reads one record. If that throws a `RecordError`, there is no result, and the error or else `warning` is listed. */
  attempt<T>(record: string, read: () => T, warning?: string): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      if (warning) this.count(record, warning);
      else this.error(record, error.message);
      return undefined;
    }
  }
}

export function errorsAmong(problems: Problem[]): Problem[] {
  return problems.filter(({ severity }) => severity === 'error');
}

export function describeProblem({ file, record, message }: Problem): string {
  return `${record ? `${file}, ${record}` : file}: ${message}`;
}

/** One problem a line, cut short after `limit` of them. */
export function listProblems(problems: Problem[], limit = 10): string {
  const lines = problems.slice(0, limit).map(describeProblem);
  if (problems.length > limit) lines.push(`… and ${problems.length - limit} more.`);
  return lines.map((line) => `  ${line}`).join('\n');
}

/** A value from a file, as a message quotes it. */
export function quote(value: unknown): string {
  let parts = 0;
  const text = JSON.stringify(value, (_, part) => (parts++ < 40 ? part : undefined)) ?? 'nothing';
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}
