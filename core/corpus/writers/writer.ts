import type { Sentence } from '../sentence.ts';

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

/** Formats that separate things by white space cannot have any inside them. */
export function withoutSpaces(text: string, what: 'tokens' | 'type names', onLoss: OnLoss): string {
  const written = text.replaceAll(/[\s\0]/g, '_') || '_';
  if (written !== text) onLoss(`${what} are empty or hold white space, and were written with "_"`);
  return written;
}
