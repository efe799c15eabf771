import type { EncoderShape, Tokenizer } from './encoder.ts';
import { windowsOver } from './windows.ts';

/** About what one sentence takes. It sizes batches, foretells a run's time and memory, and bounds an inspection. */
export interface Cost {
  /** Multiplications and additions in the forward pass. */
  operations: number;
  /** Numbers that a training pass holds at once. */
  floats: number;
  /** Numbers in the attention maps of an inspection. */
  maps: number;
}

export type EncoderSize = Omit<EncoderShape, 'segments' | 'normEpsilon' | 'dropout' | 'attentionDropout'>;

export interface SentenceSize {
  words: number;
  pieces: number;
  /** In pieces. */
  longestWord: number;
}

export function sizeOfSentence(tokens: string[], tokenizer: Tokenizer): SentenceSize {
  const size = { words: tokens.length, pieces: 0, longestWord: 0 };
  for (const token of tokens) {
    const { length } = tokenizer.encodeWord(token);
    size.pieces += length;
    size.longestWord = Math.max(size.longestWord, length);
  }
  return size;
}

/** Of reading a sentence once, with `framing` more pieces around it in each window. */
export function encoderCost(shape: EncoderSize, pieces: number, framing: number): Cost {
  const { layers, width, feedForwardWidth, heads, positions, firstPosition } = shape;
  const room = positions - firstPosition - framing;
  const length = framing + Math.min(pieces, room);
  const rows = layers * windowsOver(pieces, room).length * length;
  return {
    operations: rows * width * (8 * width + 4 * feedForwardWidth + 4 * length),
    floats: rows * (10 * width + 3 * feedForwardWidth + heads * length),
    maps: rows * heads * length,
  };
}
