import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Entity, Sentence, Split } from '../../corpus/sentence.ts';
import { UserError } from '../../errors.ts';
import { findImport, type Import, importedData, importedEntities } from '../../store/imports.ts';
import { readPredictions, type ScoredSplit } from '../../store/predictions.ts';
import { getRun } from '../../store/runs.ts';
import type { Workspace } from '../../store/workspace.ts';
import { folderGone } from '../files.ts';

/** What a finished run, or an imported system, predicted for one split.  */
export interface System {
  id: string;
  name: string;
  split: ScoredSplit;
  /** That of the whole dataset. */
  fingerprint: string;
  /** The share of the training set that it learnt from. */
  trainFraction: number;
  predictions: () => Entity[][];
  /** Gzipped native records. */
  data: (part: 'gold' | 'train') => Uint8Array;
}

function importedSystem(workspace: Workspace, { id, name, fingerprint, split }: Import): System {
  const predictions = (): Entity[][] => importedEntities(workspace, id);
  return {
    id,
    name,
    fingerprint,
    split,
    trainFraction: 1,
    predictions,
    data: (part) => importedData(workspace, id, part),
  };
}

export function runData(workspace: Workspace, run: string, split: Split): Uint8Array {
  const folder = workspace.runFolder(run);
  if (!existsSync(folder.manifest)) throw new UserError(folderGone(folder));
  if (!existsSync(folder.data(split))) throw new UserError(`The run's folder has no ${split} set.`);
  return readFileSync(folder.data(split));
}

function runSystem(workspace: Workspace, idOrName: string, split: ScoredSplit): System {
  const { id, name, config, dataset, status, test } = getRun(workspace, idOrName);
  if (status !== 'finished')
    throw new UserError(`"${name}" is ${status}. Only a finished run has predictions.`);
  if (split === 'test' && !test) throw new UserError(`"${name}" has no test set. Choose dev.`);
  return {
    id,
    name,
    split,
    fingerprint: dataset.fingerprint,
    trainFraction: config.training.trainFraction,
    predictions() {
      const entities = readPredictions(workspace, id, split);
      if (!entities) throw new UserError(`"${name}" has no stored predictions for ${split}.`);
      return entities;
    },
    data: (part) => runData(workspace, id, part === 'gold' ? split : part),
  };
}

/** Runs and imports by their ids. */
export function openSystems(workspace: Workspace, ids: readonly string[], split: ScoredSplit): System[] {
  return ids.map((id) => {
    const imported = findImport(workspace, id);
    if (!imported) return runSystem(workspace, id, split);
    if (imported.split === split) return importedSystem(workspace, imported);
    throw new UserError(`"${imported.name}" has predictions for ${imported.split}, and none for ${split}.`);
  });
}

export function recordsIn(gzipped: Uint8Array): string[] {
  return gunzipSync(gzipped).toString().split('\n').filter(Boolean);
}

export function parseRecords(gzipped: Uint8Array): Sentence[] {
  return recordsIn(gzipped).map((record) => JSON.parse(record));
}

export function entitiesOf(sentences: readonly Sentence[]): Entity[][] {
  return sentences.map(({ entities }) => entities);
}
