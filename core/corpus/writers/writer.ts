import type { Sentence } from '../sentence.ts';
import { BLANK } from '../text/words.ts';

/** Tells the user of one more thing, of a kind such as `discontinuous entities were left out`. */
export type OnLoss = (kind: string) => void;

export interface Writer {
  /** The fields of a sentence that the format keeps, besides tokens and entities. */
  keeps: readonly (keyof Sentence)[];
  /** The files of one split, by their paths within the export's folder. */
  files(
    split: string,
    sentences: Sentence[],
    onLoss: OnLoss,
  ): Iterable<[path: string, text: Iterable<string>]>;
}

const UNWRITABLE = new RegExp(String.raw`[\s\0]|^${BLANK}|${BLANK}$`, 'gv');

/** Formats that separate things by white space cannot have any inside them, nor an invisible edge. */
export function withoutSpaces(text: string, what: 'tokens' | 'type names', onLoss: OnLoss): string {
  const written = text.replaceAll(UNWRITABLE, '_') || '_';
  if (written !== text) onLoss(`${what} are empty or hold blank characters, and were written with "_"`);
  return written;
}
