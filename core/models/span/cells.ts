import type { Span } from '../../corpus/sentence.ts';
import { Groups } from '../../tensor/ops/index.ts';

/** How many spans of at most `maxWidth` words a sentence has. */
export function cellCount(words: number, maxWidth: number): number {
  const width = Math.min(words, maxWidth);
  return words * width - (width * (width - 1)) / 2;
}

/**
 * The spans that exist in a batch: the cells (i, j) of each sentence's grid with i ≤ j, up to a width.
 * They are numbered by sentence, then by first word, then by last. Words are numbered across the batch.
 */
export class Cells {
  readonly words: Groups;
  readonly bySentence: Groups;
  /** The cells that begin at each word. */
  readonly byFirstWord: Groups;

  constructor(words: Groups, maxWidth: number) {
    this.words = words;
    this.bySentence = new Groups(words.lengths.map((length) => cellCount(length, maxWidth)));
    this.byFirstWord = new Groups([
      ...words.map((sentence, position) => Math.min(maxWidth, words.lengths[sentence]! - position)),
    ]);
  }

  get count(): number {
    return this.bySentence.rows;
  }

  /** The cell of a span, or undefined if it does not exist. */
  find(sentence: number, { start, end }: Span): number | undefined {
    if (start < 0 || start >= this.words.lengths[sentence]!) return undefined;
    const word = this.words.starts[sentence]! + start;
    const exists = end > start && end - start <= this.byFirstWord.lengths[word]!;
    return exists ? this.byFirstWord.starts[word]! + end - start - 1 : undefined;
  }

  /** Calls `visit` for each cell of one sentence, in order. */
  forEachIn(sentence: number, visit: (start: number, end: number, cell: number) => void): void {
    let cell = this.bySentence.starts[sentence]!;
    for (let start = 0; start < this.words.lengths[sentence]!; start++) {
      const widest = this.byFirstWord.lengths[this.words.starts[sentence]! + start]!;
      for (let end = start + 1; end <= start + widest; end++) visit(start, end, cell++);
    }
  }

  /** For each cell, the size × size cells around it. A neighbour that does not exist has the number `count`. */
  neighbours(size: number): Int32Array {
    const { starts, lengths } = this.byFirstWord;
    const reach = (size - 1) / 2;
    const table = new Int32Array(this.count * size * size).fill(this.count);
    this.words.forEach((sentence, position, word) => {
      const lowest = Math.min(reach, this.words.lengths[sentence]! - 1 - position);
      for (let down = Math.max(-reach, -position); down <= lowest; down++) {
        const [rowStart, rowLength] = [starts[word + down]!, lengths[word + down]!];
        for (let extent = 0; extent < lengths[word]!; extent++) {
          // One row further down, the same last word makes a span that is one word shorter.
          const centre = extent - down;
          const place = ((starts[word]! + extent) * size + down + reach) * size + reach;
          const rightmost = Math.min(reach, rowLength - 1 - centre);
          for (let across = Math.max(-reach, -centre); across <= rightmost; across++)
            table[place + across] = rowStart + centre + across;
        }
      }
    });
    return table;
  }
}
