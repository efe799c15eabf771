import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { serve } from '../child.ts';
import type { Config } from '../config/schema.ts';
import { CATALOGUE, type FetchOptions } from '../corpus/catalogue/catalogue.ts';
import { fetchEntry } from '../corpus/catalogue/fetch.ts';
import { mapSplits, recordsFor, splitsOf, type DatasetSummary, type PerSplit } from '../corpus/dataset.ts';
import { exportSplits, type ExportReport } from '../corpus/export.ts';
import { inspectCorpus, readDataset } from '../corpus/import.ts';
import type { ExportRequest, ImportRequest, ReadOptions } from '../corpus/options.ts';
import { describeProblem } from '../corpus/problems.ts';
import type { Sentence } from '../corpus/sentence.ts';
import { UserError } from '../errors.ts';
import type { OnProgress } from '../progress.ts';
import {
  deleteDataset,
  findDataset,
  getDataset,
  listDatasets,
  recordsOf,
  saveDataset,
  type StoredDataset,
} from './datasets.ts';
import { inWorkspace } from './in-workspace.ts';
import { SAMPLE, storeOf } from './sample-dataset.ts';
import type { Workspace } from './workspace.ts';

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

async function loadFiles(files: ImportRequest, onProgress: OnProgress): Promise<Loaded> {
  const { splits, ...summary } = await readDataset(files, onProgress);
  const records = mapSplits(splits, (sentences, split) => recordsFor(split, sentences));
  const train = resolve(files.train);
  return { ...summary, name: `${basename(dirname(train))}/${basename(train)}`, records };
}

async function load(
  workspace: Workspace,
  reference: Config['dataset'],
  onProgress: OnProgress,
): Promise<Loaded> {
  if (typeof reference !== 'string') return loadFiles(reference, onProgress);
  const store = await storeOf(workspace, reference);
  if (!findDataset(store, reference)) {
    if (!Object.hasOwn(CATALOGUE, reference)) {
      const names = new Set([
        ...listDatasets(workspace).map(({ name }) => name),
        SAMPLE,
        ...Object.keys(CATALOGUE),
      ]);
      const hint = existsSync(reference)
        ? ' To train on files, set dataset.train, or import them first.'
        : '';
      throw new UserError(`There is no dataset "${reference}". Choose from ${[...names].join(', ')}.${hint}`);
    }
    await fetchDataset(workspace, { name: reference }, onProgress);
  }
  // One transaction, so that a deletion elsewhere cannot leave this with half of the sentences.
  return store.db.transaction(() => {
    const dataset = getDataset(store, reference);
    return {
      ...dataset,
      records: mapSplits(dataset.statistics, (_, split) => recordsOf(store, dataset, split)),
    };
  })();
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
