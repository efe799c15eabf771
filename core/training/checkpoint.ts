import { existsSync } from 'node:fs';
import { UserError } from '../errors.ts';
import { loadWeights, saveWeights } from '../models/weights-file.ts';
import type { Slot } from '../tensor/backend.ts';
import type { Parameters } from '../tensor/parameters.ts';

/** How far a run has come. With the seed, `step` also fixes the learning rate, the data position and the dropout masks. */
export interface Standing {
  step: number;
  evaluatedStep: number;
  /** The evaluation with the highest dev F1. */
  best?: { step: number; f1: number };
  /** The best value of what early stopping watches, signed so that more is better, and the epochs since. */
  watched?: { value: number; epochsAgo: number };
}

const SLOTS: Slot[] = ['weight', 'mean', 'variance'];

export function saveCheckpoint(path: string, parameters: Parameters, standing: Standing): void {
  saveWeights(path, parameters, SLOTS, { standing: JSON.stringify(standing) });
}

/** Undefined if the run has not saved yet. */
export function loadCheckpoint(path: string, parameters: Parameters): Standing | undefined {
  if (!existsSync(path)) return undefined;
  const { standing } = loadWeights(path, parameters, SLOTS);
  if (!standing) throw new UserError(`${path} holds weights, but is not a run's checkpoint.`);
  return JSON.parse(standing) as Standing;
}
