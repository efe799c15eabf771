import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { serve } from '../child.ts';
import type { Config } from '../config/schema.ts';
import { CATALOGUE, type FetchOptions } from '../corpus/catalogue/catalogue.ts';
import { fetchEntry } from '../corpus/catalogue/fetch.ts';
import { mapSplits, splitsOf, type DatasetSummary, type PerSplit } from '../corpus/dataset.ts';
import { exportSplits, type ExportReport } from '../corpus/export.ts';
import { inspectCorpus, readDataset } from '../corpus/import.ts';
import type { ExportRequest, ImportRequest, ReadOptions } from '../corpus/options.ts';
import { describeProblem } from '../corpus/problems.ts';
import type { Sentence } from '../corpus/sentence.ts';
import { UserError } from '../errors.ts';
import { bundledPath } from '../paths.ts';
import type { OnProgress } from '../progress.ts';
import {
  deleteDataset,
  findDataset,
  listDatasets,
  recordsOf,
  saveDataset,
  type StoredDataset,
} from './datasets.ts';
import { explainStorageFault } from './file-system.ts';
import { Workspace } from './workspace.ts';

/** A config's `dataset`, ready to be copied into run folders. */
export interface ResolvedDataset {
  name: string;
  fingerprint: string;
  sizes: PerSplit<number>;
  /** The entity types of the training set. */
  types: string[];
  warnings: string[];
  /** Gzipped native records. */
  files: PerSplit<Uint8Array>;
}

type Loaded = DatasetSummary & { name: string; records: PerSplit<string[]> };

const SAMPLE = 'sample';

function checkName(name: string): void {
  if (name === SAMPLE) throw new UserError(`"${SAMPLE}" is the bundled corpus. Choose another name.`);
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._+ -]{0,99}$/u.test(name)) {
    throw new UserError(
      `"${name}" cannot name a dataset. Use up to 100 letters, digits, spaces and . _ + -, and start with a letter or digit.`,
    );
  }
}

async function fetchDataset(
  workspace: Workspace,
  { name, replace, ...options }: FetchOptions & { name: string; replace?: boolean },
  onProgress: OnProgress,
): Promise<StoredDataset> {
  return saveDataset(workspace, name, await fetchEntry(name, options, onProgress), { replace, onProgress });
}

async function loadFiles(name: string, files: ImportRequest, onProgress: OnProgress): Promise<Loaded> {
  const { splits, ...summary } = await readDataset(files, onProgress);
  const records = mapSplits(splits, (sentences) => sentences.map((sentence) => JSON.stringify(sentence)));
  return { ...summary, name, records };
}

async function load(
  workspace: Workspace,
  reference: Config['dataset'],
  onProgress: OnProgress,
): Promise<Loaded> {
  if (typeof reference !== 'string') {
    const train = resolve(reference.train);
    return loadFiles(`${basename(dirname(train))}/${basename(train)}`, reference, onProgress);
  }
  if (reference === SAMPLE) {
    const file = (split: string): string => bundledPath('experiments', SAMPLE, `${split}.jsonl`);
    return loadFiles(SAMPLE, { train: file('train'), dev: file('dev'), test: file('test') }, () => {});
  }
  const stored = findDataset(workspace, reference);
  if (!stored && !Object.hasOwn(CATALOGUE, reference)) {
    const names = new Set([
      ...listDatasets(workspace).map(({ name }) => name),
      SAMPLE,
      ...Object.keys(CATALOGUE),
    ]);
    const hint = existsSync(reference) ? ' To train on files, set dataset.train, or import them first.' : '';
    throw new UserError(`There is no dataset "${reference}". Choose from ${[...names].join(', ')}.${hint}`);
  }
  if (!stored) await fetchDataset(workspace, { name: reference }, onProgress);
  // One transaction, so that a deletion elsewhere cannot leave this with half of the sentences.
  return workspace.db.transaction(() => {
    const current = findDataset(workspace, reference);
    if (!current) throw new UserError(`The dataset "${reference}" has just been deleted.`);
    return {
      ...current,
      records: mapSplits(current.statistics, (_, split) => recordsOf(workspace, current, split)),
    };
  })();
}

/** Gives a job its own connection to the workspace that the host names. */
function inWorkspace<Input, Result>(
  job: (workspace: Workspace, input: Input, onProgress: OnProgress) => Result,
) {
  return async ([path, input]: [string, Input], onProgress: OnProgress): Promise<Awaited<Result>> => {
    using workspace = new Workspace(path);
    try {
      return await job(workspace, input, onProgress);
    } catch (error) {
      throw explainStorageFault(error);
    }
  };
}

const jobs = {
  inspect: ({ path, options }: { path: string; options?: ReadOptions }) => inspectCorpus(path, options),

  import: inWorkspace(
    async (workspace, request: ImportRequest & { name: string; replace?: boolean }, onProgress) => {
      checkName(request.name);
      const dataset = await readDataset(request, onProgress);
      return saveDataset(workspace, request.name, dataset, { replace: request.replace, onProgress });
    },
  ),

  fetch: inWorkspace(fetchDataset),

  delete: inWorkspace(deleteDataset),

  export: inWorkspace(
    async (workspace, request: ExportRequest & { name: string }, onProgress): Promise<ExportReport> => {
      const { records } = await load(workspace, request.name, onProgress);
      const splits = mapSplits(records, (lines) => lines.map((line) => JSON.parse(line) as Sentence));
      return exportSplits(splitsOf(splits), request);
    },
  ),

  resolve: inWorkspace(
    async (workspace, reference: Config['dataset'], onProgress): Promise<ResolvedDataset> => {
      const { name, fingerprint, statistics, records, warnings, problems, origin } = await load(
        workspace,
        reference,
        onProgress,
      );
      // An import has shown its problems already. Files named in a config have had no other chance to.
      const unseen =
        typeof reference === 'string' ? [] : [...problems.slice(0, 10).map(describeProblem), ...origin.notes];
      return {
        name,
        fingerprint,
        sizes: mapSplits(statistics, ({ sentences }) => sentences),
        types: Object.keys(statistics.train.types),
        warnings: [...unseen, ...warnings],
        files: mapSplits(records, (lines) => new Uint8Array(gzipSync(`${lines.join('\n')}\n`, { level: 3 }))),
      };
    },
  ),
};

export type DatasetJobs = typeof jobs;

serve(jobs);
