import { serve } from '../child.ts';
import type { Config } from '../config/schema.ts';
import { mapSplits, type PerSplit } from '../corpus/dataset.ts';
import type { Sentence } from '../corpus/sentence.ts';
import { findEncoder } from '../encoder/open.ts';
import { defineTask, recallCeiling, type Task, trainingSentences } from '../models/task.ts';
import { estimateCost, guessEncoderSize } from './cost.ts';
import { parseRecords } from './analysis/systems.ts';

export interface DataPreview extends Task {
  /** Sentences in each split. */
  sizes: PerSplit<number>;
  recallCeiling: PerSplit<number>;
  totalSteps: number;
  seconds: number;
  memoryBytes: number;
}

const SAMPLED_SENTENCES = 300;
const USUAL_PIECES_PER_WORD = 1.3;

let splits: PerSplit<Sentence[]>;

const jobs = {
  load(files: PerSplit<Uint8Array>): void {
    splits = mapSplits(files, parseRecords);
  },

  async preview({
    config,
    device,
  }: {
    config: Config;
    device: { gpu: boolean; cores: number };
  }): Promise<DataPreview> {
    const { trainFraction, epochs, batchSize, accumulation } = config.training;
    const train = trainingSentences(splits.train, trainFraction);
    const task = defineTask(config.model, train);
    const words = train.slice(0, SAMPLED_SENTENCES).flatMap(({ tokens }) => tokens);
    const encoder = findEncoder(config.encoder, { trainingWords: words });
    const pieces = encoder && words.flatMap((word) => encoder.tokenizer.encodeWord(word));
    const workload = {
      encoder: encoder?.shape ?? guessEncoderSize(config.encoder),
      types: task.types.length,
      maxSpanWidth: task.maxSpanWidth,
      piecesPerWord: pieces ? pieces.length / words.length : USUAL_PIECES_PER_WORD,
      train: train.map(({ tokens }) => tokens.length),
      dev: (splits.dev ?? []).map(({ tokens }) => tokens.length),
    };
    return {
      ...task,
      sizes: mapSplits({ ...splits, train }, (sentences) => sentences.length),
      recallCeiling: mapSplits({ ...splits, train }, (sentences) =>
        recallCeiling(config.model, task, sentences),
      ),
      totalSteps: epochs * Math.ceil(train.length / (batchSize * accumulation)),
      ...estimateCost(config, workload, device),
    };
  },
};

export type PreviewJobs = typeof jobs;

serve(jobs);
