import type { ScoredEntity, Span } from '../corpus/sentence.ts';
import type { EncoderWindowView } from '../encoder/encoder.ts';
import type { FloatArray } from '../tensor/tensor.ts';

export interface SpanInspection {
  model: 'span';
  entities: ScoredEntity[];
  types: string[];
  /** Every span that the model scores. */
  cells: Span[];
  /** [cells, types]. Unless the model is multi-label, "none" has what a row lacks of 1. */
  probabilities: FloatArray;
  /** For each block, its channel gate [channels] and its spatial gate [cells]. */
  gates: { channel: FloatArray; spatial: FloatArray }[];
  encoder: EncoderWindowView[];
}

export interface QueryInspection {
  type: string;
  query: string;
  /** [heads, pieces, pieces], before and after the syntactic constraint, in the variants that attend. */
  attention?: { before: FloatArray; after: FloatArray };
  /** For each word, the probability that an entity starts there. */
  start: number[];
  end: number[];
  /** The match probability of every span within the width limit, candidate or not. */
  matches: (Span & { probability: number })[];
  encoder: EncoderWindowView[];
}

export interface ScanInspection {
  model: 'scan';
  entities: ScoredEntity[];
  /** The sentence's own pieces, and the word that each belongs to. */
  pieces: string[];
  words: number[];
  /** The tree and its [pieces, pieces] adjacency, in the variants that use syntax. */
  syntax?: { heads: number[]; adjacency: FloatArray };
  queries: QueryInspection[];
}

/** What a model computed for one sentence. */
export type Inspection = SpanInspection | ScanInspection;
