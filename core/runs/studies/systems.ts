import { existsSync, readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { Entity, Sentence, Split } from '../../corpus/sentence.ts';
import { UserError } from '../../errors.ts';
import { type Evaluation, matchRun, namesIn, type RunMatches } from '../../evaluation/evaluation.ts';
import { type Tally, tallyRun } from '../../evaluation/results.ts';
import { score } from '../../evaluation/scores.ts';
import { trainingSentences } from '../../models/task.ts';
import { findImport, type Import, importedData, importedEntities } from '../../store/imports.ts';
import { readPredictions, type ScoredSplit } from '../../store/predictions.ts';
import { getRun } from '../../store/runs.ts';
import type { Workspace } from '../../store/workspace.ts';
import { folderGone } from '../files.ts';

/** What a finished run, or an imported system, predicted for one split. None of it ever changes. */
export interface System {
  id: string;
  name: string;
  split: ScoredSplit;
  /** That of the whole dataset. */
  fingerprint: string;
  /** The share of the training set that it learnt from. */
  trainFraction: number;
  predictions(): Entity[][];
  /** Gzipped native records. */
  data(part: 'gold' | 'train'): Uint8Array;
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

function runData(workspace: Workspace, run: string, split: Split): Uint8Array {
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

export function parseRecords(gzipped: Uint8Array): Sentence[] {
  return gunzipSync(gzipped)
    .toString()
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function runSentences(workspace: Workspace, run: string, split: Split): Sentence[] {
  return parseRecords(runData(workspace, run, split));
}

export function entitiesOf(sentences: readonly Sentence[]): Entity[][] {
  return sentences.map(({ entities }) => entities);
}

function remembering<Value extends object>(
  max: number,
  keyOf: (system: System) => string,
  compute: (system: System) => Value,
): (system: System) => Value {
  const cache = new LRUCache<string, Value, System>({
    max,
    memoMethod: (_key, _old, { context }) => compute(context),
  });
  return (system) => cache.memo(keyOf(system), { context: system });
}

const byData = ({ fingerprint, split }: System): string => `${fingerprint} ${split}`;
const bySystem = (system: System): string => `${system.id} ${byData(system)}`;

export const goldOf = remembering(4, byData, (system) => parseRecords(system.data('gold')));
const trainingNamesOf = remembering(
  4,
  ({ fingerprint, trainFraction }) => `${fingerprint} ${trainFraction}`,
  (system) => namesIn(trainingSentences(parseRecords(system.data('train')), system.trainFraction)),
);
const tallyOf = remembering(256, bySystem, (system) =>
  tallyRun(entitiesOf(goldOf(system)), system.predictions()),
);
const matchesOf = remembering(24, bySystem, (system) => matchRun(goldOf(system), system.predictions()));

/** Gives the host's other work a turn between systems, so that a large study does not stall the window. */
async function inTurns<Value>(
  systems: readonly System[],
  compute: (system: System) => Value,
): Promise<Value[]> {
  const values: Value[] = [];
  for (const system of systems) {
    values.push(compute(system));
    await nextTurn();
  }
  return values;
}

/** Training data may differ, but the sentences that are scored and their gold may not. */
export function checkComparable([first, ...others]: readonly System[]): void {
  for (const other of others.filter(({ fingerprint }) => fingerprint !== first!.fingerprint)) {
    const [a, b] = [goldOf(first!), goldOf(other)];
    const sameTokens =
      a.length === b.length && a.every(({ tokens }, at) => tokens.join('\0') === b[at]!.tokens.join('\0'));
    const mismatch = sameTokens && score(entitiesOf(a), entitiesOf(b));
    if (mismatch && mismatch.fp + mismatch.fn === 0) continue;
    throw new UserError(
      `"${first!.name}" and "${other.name}" were scored on different ${other.split} sets, so they cannot be compared.`,
    );
  }
}

export function talliesOf(systems: readonly System[]): Promise<Tally[]> {
  return inTurns(systems, tallyOf);
}

export function runMatchesOf(systems: readonly System[]): Promise<RunMatches[]> {
  return inTurns(systems, matchesOf);
}

export async function evaluationOf(systems: readonly System[]): Promise<Evaluation> {
  checkComparable(systems);
  let names: Set<string> | undefined;
  return {
    sentences: goldOf(systems[0]!),
    runs: await runMatchesOf(systems),
    // The training set is the largest file, and only one breakdown needs it.
    isSeen: (name) => (names ??= trainingNamesOf(systems[0]!)).has(name),
  };
}
