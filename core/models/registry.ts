import type { ModelConfig } from '../config/schema.ts';
import type { Encoder } from '../encoder/encoder.ts';
import type { Model } from './model.ts';
import { ScanModel } from './scan/model.ts';
import { SpanModel } from './span/model.ts';
import type { Task } from './task.ts';

/** A model whose weights are still to be set. */
export function buildModel(config: ModelConfig, task: Task, encoder: Encoder): Model {
  return config.type === 'span' ? new SpanModel(config, task, encoder) : new ScanModel(config, task, encoder);
}

/** Pretrained weights in the encoder where it has them, and random ones everywhere else. */
export function initializeModel({ parameters }: Model, encoder: Encoder, seed: number): void {
  const pretrained = new Set<string>();
  for (const [name, weight] of encoder.readWeights?.() ?? []) {
    parameters.assign(`encoder.${name}`, weight);
    pretrained.add(`encoder.${name}`);
  }
  parameters.initialize(
    seed,
    parameters.all.filter(({ name }) => !pretrained.has(name)),
  );
}
