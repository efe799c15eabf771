import {
  type ChildProcessWithoutNullStreams,
  spawn,
  type SpawnOptionsWithoutStdio,
} from 'node:child_process';
import { createInterface } from 'node:readline';

type Reply = { result: unknown } | { error: string };

const LOG_TAIL = 4000;

/** A child that answers each line `{method, parameters}` with a line `{result}` or `{error}`, in order. */
export class JsonProcess implements Disposable {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #ended?: Reply;

  constructor(program: string, args: string[], options: SpawnOptionsWithoutStdio = {}) {
    this.#child = spawn(program, args, options);
    let log = '';
    this.#child.stderr.on('data', (text) => (log = (log + text).slice(-LOG_TAIL)));
    createInterface(this.#child.stdout).on('line', (line) => {
      // Native libraries print here too.
      if (/^\{"(result|error)"/.test(line)) this.#waiting.shift()?.(JSON.parse(line));
    });
    const end = (cause: string): void => {
      this.#ended = { error: `${program} ended with ${cause}.\n${log}` };
      for (const answer of this.#waiting.splice(0)) answer(this.#ended);
    };
    this.#child.on('error', (error) => end(error.message));
    this.#child.on('close', (status, signal) => end(signal ?? `status ${status}`));
    // A write to a child that has died is reported by its end.
    this.#child.stdin.on('error', () => {});
  }

  async call<Result>(method: string, parameters: object = {}): Promise<Result> {
    this.#child.stdin.write(`${JSON.stringify({ method, parameters })}\n`);
    const reply = this.#ended ?? (await new Promise<Reply>((answer) => this.#waiting.push(answer)));
    if ('error' in reply) throw new Error(reply.error);
    return reply.result as Result;
  }

  [Symbol.dispose](): void {
    this.#child.kill();
  }
}
