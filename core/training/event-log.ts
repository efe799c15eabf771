import { appendFileSync, fsyncSync, ftruncateSync, openSync, readFileSync } from 'node:fs';
import type { LoggedEvent, TrainerEvent } from './events.ts';

/** Appends to `events.jsonl`, one event a line. */
export class EventLog {
  readonly #file: number;

  constructor(path: string) {
    this.#file = openSync(path, 'a+');
    // A trainer that was killed may have left half a line.
    ftruncateSync(this.#file, readFileSync(path).lastIndexOf('\n') + 1);
  }

  write(...events: TrainerEvent[]): void {
    const line = (event: TrainerEvent): string =>
      `${JSON.stringify({ ...event, time: Date.now() } satisfies LoggedEvent)}\n`;
    appendFileSync(this.#file, events.map(line).join(''));
  }

  /** After this, what was written survives a power cut. */
  sync(): void {
    fsyncSync(this.#file);
  }
}
