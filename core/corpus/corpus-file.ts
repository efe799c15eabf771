import { messageOf } from '../errors.ts';
import { isObject, type Json } from './fields.ts';
import type { FormatName, ReadOptions } from './options.ts';
import { ProblemLog } from './problems.ts';
import type { Sentence } from './sentence.ts';
import { linesOf, type Source } from './source.ts';
import type { TextStyle } from './text-style.ts';

export interface ReaderOptions extends ReadOptions {
  /**
   * Set when reading for a model to predict on. Texts that a tool has no accepted answer for are then kept,
   * and a file without entities is cut in the model's style.
   */
  forPrediction?: TextStyle;
}

/** A layout of corpus files. To add one, write its file in `formats/` and list it in `formats/registry.ts`. */
export interface Format {
  name: FormatName;
  /** Set where any run of whole records can be read alone, so that predicting need not hold the file. */
  records?: 'line' | 'paragraph';
  recognises(file: CorpusFile): boolean;
  /** What the start of a stream shows, as options for its later parts, which may be too short to show it. */
  settle?(head: CorpusFile): ReadOptions;
  /** Whatever is left out goes in the file's log. */
  read(file: CorpusFile): Sentence[] | Promise<Sentence[]>;
}

interface JsonRecords {
  /** Whether there is a record a line, and not one array. */
  inLines: boolean;
  records: [where: string, value: unknown][];
}

const FIRST_LINES = 20;
const OPENS_JSON = /^[[{]\s*([[\]{}"]|$)/;

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return new SyntaxError(messageOf(error).replaceAll(/\s+/g, ' '));
  }
}

function recordsOf(source: Source): JsonRecords | SyntaxError | undefined {
  const filled = (): IteratorObject<[string, number]> => linesOf(source).filter(([line]) => /\S/.test(line));
  const firstLines = Array.from(filled().take(FIRST_LINES), ([line]) => line.trim());
  if (!firstLines.some((line) => OPENS_JSON.test(line))) return undefined;
  const whole = parse(source.text);
  if (Array.isArray(whole)) {
    return { inLines: false, records: whole.map((value, index) => [`record ${index + 1}`, value]) };
  }
  if (isObject(whole) && firstLines.length > 1) return { inLines: false, records: [['record 1', whole]] };
  const inLines =
    isObject(whole) || (!firstLines[0]!.startsWith('[') && firstLines.some((line) => isObject(parse(line))));
  if (!inLines) return whole as SyntaxError;
  return { inLines, records: Array.from(filled(), ([line, number]) => [`line ${number}`, parse(line)]) };
}

/** One file as the formats see it. Its JSON is parsed once, however many of them look at it. */
export class CorpusFile implements Source {
  readonly path: string;
  readonly text: string;
  readonly firstLine: number | undefined;
  readonly options: ReaderOptions;
  readonly log: ProblemLog;
  /** The names of the label files in each folder. A corpus's files share this, so a folder is listed once. */
  readonly labelFiles: Map<string, string[]>;
  readonly #json: ReturnType<typeof recordsOf>;

  constructor(source: Source, options: ReaderOptions, labelFiles = new Map<string, string[]>()) {
    ({ path: this.path, text: this.text, firstLine: this.firstLine } = source);
    this.options = options;
    this.log = new ProblemLog(source.path);
    this.labelFiles = labelFiles;
    this.#json = recordsOf(source);
  }

  /** Why a file that starts like JSON is not JSON. */
  get jsonFault(): string | undefined {
    return this.#json instanceof SyntaxError ? this.#json.message : undefined;
  }

  get #parsed(): JsonRecords | undefined {
    return this.#json instanceof SyntaxError ? undefined : this.#json;
  }

  get isJson(): boolean {
    return this.#parsed !== undefined;
  }

  get isJsonLines(): boolean {
    return this.#parsed?.inLines ?? false;
  }

  /** The JSON objects, with no word about the records that are none. */
  objects(): IteratorObject<Json> {
    return Iterator.from(this.#parsed?.records ?? [])
      .map(([, value]) => value)
      .filter(isObject);
  }

  /** Reads each JSON record. One that is broken, or for which `read` throws a `RecordError`, is logged. */
  readRecords<T>(read: (record: Json, where: string) => T[]): T[] {
    if (!this.#parsed) this.log.error(undefined, `This is not JSON. ${this.jsonFault ?? ''}`.trim());
    return (this.#parsed?.records ?? []).flatMap(([where, value]) => {
      if (isObject(value)) return this.log.attempt(where, () => read(value, where)) ?? [];
      this.log.error(
        where,
        value instanceof SyntaxError ? `This is not JSON: ${value.message}.` : 'This is not a JSON object.',
      );
      return [];
    });
  }
}
