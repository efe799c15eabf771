import type { Split } from '../corpus/sentence.ts';
import type { Scores } from '../evaluation/scores.ts';
import type { Progress } from '../progress.ts';
import type { EngineReport } from '../tensor/backend.ts';

/** What the trainer worked out from the config and the data. */
export interface Plan {
  totalSteps: number;
  stepsPerEpoch: number;
  effectiveBatchSize: number;
  parameters: number;
  types: string[];
  maxSpanWidth: number;
  decoding: 'nested' | 'flat';
  /** The share of each split's gold entities that the model is able to express. */
  recallCeiling: Partial<Record<Split, number>>;
  /** The hub commit that the encoder came from. */
  encoderRevision?: string;
  /** Where dependency trees came from. */
  parser?: string;
}

export interface StepMetrics {
  loss: number;
  learningRate: number;
  gradientNorm: number;
  sentencesPerSecond: number;
  memoryBytes: number;
  secondsLeft: number;
  /** The terms of the loss, where it has several. */
  [part: `${string}Loss`]: number;
}

export type TrainerEvent =
  | ({ type: 'progress' } & Progress)
  | { type: 'notice'; message: string }
  /** Training goes on after `step`. Whatever was logged earlier about later steps no longer counts. */
  | ({ type: 'started'; step: number; plan: Plan } & EngineReport)
  /** Steps and epochs count from 1. */
  | { type: 'step'; step: number; epoch: number; metrics: StepMetrics }
  | { type: 'evaluated'; step: number; epoch: number; dev: Scores; devLoss: number; best: boolean }
  | { type: 'checkpoint'; step: number }
  /** The trainer saved and left on SIGINT or SIGTERM. `step` is null if it was still setting up. */
  | { type: 'stopped'; step: number | null }
  | { type: 'failed'; message: string; stack?: string }
  /** Both scores are those of the checkpoint that was best on dev. */
  | { type: 'finished'; step: number; bestStep: number; dev: Scores; test: Scores | null };

/** One line of `events.jsonl`. `time` is in milliseconds since 1970. A number that is not finite is written as null. */
export type LoggedEvent = TrainerEvent & { time: number };
