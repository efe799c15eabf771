import type { TrainingConfig } from '../config/schema.ts';
import { Random } from '../random.ts';

/** Which sentences each step sees. It follows from the seed, so a step's number is the whole data position. */
export class Schedule {
  readonly stepSize: number;
  readonly stepsPerEpoch: number;
  readonly totalSteps: number;
  readonly #seed: number;
  readonly #sentences: number[];
  #shuffled = { epoch: 0, order: [] as number[] };

  constructor(sentenceCount: number, { batchSize, accumulation, epochs }: TrainingConfig, seed: number) {
    this.stepSize = batchSize * accumulation;
    this.stepsPerEpoch = Math.ceil(sentenceCount / this.stepSize);
    this.totalSteps = epochs * this.stepsPerEpoch;
    this.#seed = seed;
    this.#sentences = Array.from({ length: sentenceCount }, (_, index) => index);
  }

  /** Steps and epochs count from 1. */
  epochOf(step: number): number {
    return Math.ceil(step / this.stepsPerEpoch);
  }

  endsEpoch(step: number): boolean {
    return step > 0 && step % this.stepsPerEpoch === 0;
  }

  /** Positions in the training set. */
  membersOf(step: number): number[] {
    const epoch = this.epochOf(step);
    if (this.#shuffled.epoch !== epoch)
      this.#shuffled = { epoch, order: new Random(this.#seed, 'order', epoch).shuffled(this.#sentences) };
    const start = ((step - 1) % this.stepsPerEpoch) * this.stepSize;
    return this.#shuffled.order.slice(start, start + this.stepSize);
  }
}

/** The share of the peak learning rate at a step: a linear rise, then a linear fall towards 0. */
export function rateFactor(step: number, totalSteps: number, warmup: number): number {
  const warmupSteps = Math.round(warmup * totalSteps);
  return step <= warmupSteps ? step / warmupSteps : (totalSteps - step + 1) / (totalSteps - warmupSteps);
}
