import { UserError } from '../errors.ts';
import type { EncoderShape, Frame, Tokenizer } from './encoder.ts';
import { windowsOver } from './windows.ts';

/** A sentence as pieces. */
export interface Pieces {
  ids: number[];
  /** The word that each piece belongs to. */
  words: number[];
  /** How many pieces each word has. */
  counts: number[];
}

export interface EncoderInput {
  frame: Frame;
  pieces: Pieces;
}

/** The windows of a batch, end to end. All but the last two have one number for each row. */
export interface PackedInputs {
  ids: number[];
  positions: number[];
  segments: number[];
  /** −1 for markers and queries. */
  words: number[];
  windows: { input: number; length: number }[];
  /** The row that speaks for each piece of each input, in order. */
  pieceRows: number[];
}

/** A window must have room for this many pieces of the sentence. */
const MIN_ROOM = 8;

export function piecesOf(tokens: string[], tokenizer: Tokenizer): Pieces {
  const pieces: Pieces = { ids: [], words: [], counts: [] };
  tokens.forEach((token, word) => {
    const ids = tokenizer.encodeWord(token);
    pieces.counts.push(ids.length);
    for (const id of ids) {
      pieces.ids.push(id);
      pieces.words.push(word);
    }
  });
  return pieces;
}

/** How many of a sentence's pieces fit in one window with this frame. */
export function roomIn({ before, after }: Frame, { positions, firstPosition }: EncoderShape): number {
  const [framing, window] = [before.length + after.length, positions - firstPosition];
  if (window - framing < MIN_ROOM)
    throw new UserError(
      `A query takes ${framing} of the encoder's ${window} pieces. Shorten it in model.queries.`,
    );
  return window - framing;
}

export function pack(inputs: EncoderInput[], shape: EncoderShape): PackedInputs {
  const packed: PackedInputs = {
    ids: [],
    positions: [],
    segments: [],
    words: [],
    windows: [],
    pieceRows: [],
  };
  inputs.forEach(({ frame, pieces }, input) => {
    for (const { start, end, keptStart, keptEnd } of windowsOver(pieces.ids.length, roomIn(frame, shape))) {
      const firstRow = packed.ids.length;
      const append = (id: number, segment: number, word: number): void => {
        packed.positions.push(shape.firstPosition + packed.ids.length - firstRow);
        packed.ids.push(id);
        packed.segments.push(segment);
        packed.words.push(word);
      };
      for (const id of frame.before) append(id, 0, -1);
      for (let piece = start; piece < end; piece++) {
        if (keptStart <= piece && piece < keptEnd) packed.pieceRows.push(packed.ids.length);
        append(pieces.ids[piece]!, frame.segment, pieces.words[piece]!);
      }
      for (const id of frame.after) append(id, frame.segment, -1);
      packed.windows.push({ input, length: packed.ids.length - firstRow });
    }
  });
  return packed;
}
