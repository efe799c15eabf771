import type { ScoredEntity, Sentence } from '../corpus/sentence.ts';
import type { Pass } from '../encoder/bert.ts';
import type { Cost } from '../encoder/cost.ts';
import type { Tensor } from '../tensor/ops/index.ts';
import type { Parameters } from '../tensor/parameters.ts';
import type { Inspection } from './inspection.ts';

/** Each is [1], and summed over the batch's sentences, so that a step may be split into batches in any way. */
export type Losses = { loss: Tensor } & Record<`${string}Loss`, Tensor>;

/** What can be had from one forward pass. Use it within the scope of that pass. */
export interface Output {
  losses(): Losses;
  entities(): ScoredEntity[][];
  inspection(): Inspection;
}

export interface Model {
  readonly parameters: Parameters;
  cost(sentence: Sentence): Cost;
  /** No sentence may be empty. */
  forward(sentences: Sentence[], pass: Pass): Output;
}
