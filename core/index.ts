/** What a Node program gets from `import … from 'spanlab'`. */
import type { CallOptions } from './child.ts';
import { Model, type ComputeOptions } from './prediction/model.ts';

export { readCorpus, readSentences, type Corpus } from './corpus/read.ts';
export type { ReadOptions } from './corpus/options.ts';
export type { Problem } from './corpus/problems.ts';
export type { Entity, Sentence } from './corpus/sentence.ts';
export { UserError } from './errors.ts';
export { score, type Score, type Scores } from './evaluation/scores.ts';
export type { ComputeOptions, Model, TextOptions } from './prediction/model.ts';
export type { PredictedEntity, PredictedSentence } from './prediction/record.ts';
export type { Progress } from './progress.ts';

/** Loads a folder that `spanlab export` wrote. */
export function loadModel(folder: string, options?: ComputeOptions & CallOptions): Promise<Model> {
  return Model.load(folder, options);
}
