import { resolve } from 'node:path';
import { UserError } from '../errors.ts';
import type { OnProgress } from '../progress.ts';
import { lookalikeWarnings } from './checks.ts';
import { assembleDataset, splitsOf, type Dataset, type Origin, type ReadSplits } from './dataset.ts';
import type { ImportRequest, ReadOptions } from './options.ts';
import { errorsAmong, listProblems, type Problem } from './problems.ts';
import { readCorpus, type Corpus } from './read.ts';
import type { Sentence, Split } from './sentence.ts';
import { statisticsOf, type Statistics } from './statistics.ts';

/** What a corpus holds, for the user to check before importing it. */
export interface CorpusReport extends Statistics {
  format: Corpus['format'];
  /** Errors come first, and the list is cut short. `errors` counts them all. */
  problems: Problem[];
  errors: number;
  /** The first sentences that have entities. */
  examples: Sentence[];
}

const MOST_PROBLEMS = 1000;
const EXAMPLES = 5;

function foremost(problems: Problem[]): Problem[] {
  return problems.toSorted((a, b) => a.severity.localeCompare(b.severity)).slice(0, MOST_PROBLEMS);
}

export async function inspectCorpus(location: string, options?: ReadOptions): Promise<CorpusReport> {
  const { format, sentences, problems } = await readCorpus(location, options);
  const labelled = sentences.filter(({ entities }) => entities.length > 0);
  const statistics = statisticsOf(sentences);
  for (const message of lookalikeWarnings(Object.keys(statistics.types)))
    problems.push({ severity: 'warning', file: location, message });
  return {
    format,
    ...statistics,
    problems: foremost(problems),
    errors: errorsAmong(problems).length,
    examples: (labelled.length > 0 ? labelled : sentences).slice(0, EXAMPLES),
  };
}

/** Import is all or nothing, unless the user has chosen to go without what cannot be read. */
export function gatherSplits(
  parts: [Split, Corpus & { location: string }][],
  skipUnreadable = false,
): { splits: ReadSplits; sources: Origin['sources']; problems: Problem[] } {
  const problems = parts.flatMap(([, corpus]) => corpus.problems);
  const errors = errorsAmong(problems);
  if (errors.length > 0 && !skipUnreadable) {
    throw new UserError(
      `Nothing was imported, because this could not be read:\n${listProblems(errors)}\n` +
        'Mend it, or import the rest with --skip-unreadable.',
    );
  }
  const empty = parts.find(([, { sentences }]) => sentences.length === 0);
  if (empty) throw new UserError(`The ${empty[0]} set, ${empty[1].location}, has no sentences.`);
  return {
    splits: Object.fromEntries(parts.map(([split, { sentences }]) => [split, sentences])) as ReadSplits,
    sources: parts.map(([split, { location, format }]) => ({ split, location, format })),
    problems: foremost(problems),
  };
}

/** Reads the files of each split into a dataset. */
export async function readDataset(request: ImportRequest, onProgress?: OnProgress): Promise<Dataset> {
  const parts: Parameters<typeof gatherSplits>[0] = [];
  for (const [split, path] of splitsOf<string>(request)) {
    onProgress?.({ task: `Reading ${path}` });
    parts.push([split, { ...(await readCorpus(path, request.options)), location: resolve(path) }]);
  }
  const { splits, sources, problems } = gatherSplits(parts, request.skipUnreadable);
  return assembleDataset(splits, { origin: { sources, notes: [] }, problems }, request.seed);
}
