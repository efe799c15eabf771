import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { UserError } from '../errors.ts';
import { bundledPath } from '../paths.ts';
import { spreadOverTokens, type Tree } from './tree.ts';

/** A spaCy pipeline and the Python that has it. */
export interface Pipeline {
  name: string;
  python: string;
  /** Whether that Python is Spanlab's own, which the user's Python settings must not reach. */
  isolated: boolean;
}

/** A Python process that keeps one pipeline loaded. */
export class SpacyProcess implements Disposable {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #answers: AsyncIterator<string>;
  readonly #ending: Promise<UserError>;
  #waiting = 0;

  constructor({ name, python, isolated }: Pipeline) {
    const args = [...(isolated ? ['-I'] : []), bundledPath('core', 'syntax', 'spacy_parser.py'), name];
    // Its matrices are too small to gain from threads, and a run may be given just one.
    const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
    const child = spawn(python, args, { env, windowsHide: true });
    let log = '';
    child.stderr.setEncoding('utf8').on('data', (chunk) => (log = (log + chunk).slice(-4000)));
    // A broken pipe means that the process has ended, which says more.
    child.stdin.on('error', () => {});
    this.#child = child;
    this.#answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    this.#ending = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(error.message));
      child.on('close', (status, signal) =>
        resolve(signal ?? (log.trim().split('\n').at(-1) || `status ${status}`)),
      );
    }).then((cause) => new UserError(`spaCy stopped while parsing with ${name}: ${cause}`));
  }

  /** Sentences must not be empty. */
  async parse(sentences: string[][]): Promise<Tree[]> {
    // spaCy refuses an empty token, gives a blank one no place in the tree, and cannot encode half a character.
    const words = sentences.map((tokens) => tokens.map((token) => token.trim().toWellFormed() || '_'));
    this.#hold(1);
    try {
      this.#child.stdin.write(`${JSON.stringify(words)}\n`);
      const answer = await this.#answers.next();
      if (answer.done) throw await this.#ending;
      const parses: { starts: number[]; heads: number[] }[] = JSON.parse(answer.value);
      return parses.map(({ starts, heads }, index) =>
        spreadOverTokens(heads, starts, sentences[index]!.length),
      );
    } finally {
      this.#hold(-1);
    }
  }

  /** An idle parser does not keep this process from ending, and ends with it. */
  #hold(change: number): void {
    this.#waiting += change;
    for (const handle of [this.#child, ...this.#child.stdio]) {
      if (this.#waiting > 0) process.ref(handle);
      else process.unref(handle);
    }
  }

  [Symbol.dispose](): void {
    this.#child.kill();
  }
}
