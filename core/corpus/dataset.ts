import { createHash } from 'node:crypto';
import { UserError } from '../errors.ts';
import { Random } from '../random.ts';
import { bytesIn, lookalikeWarnings } from './checks.ts';
import { LIMITS } from './limits.ts';
import type { FormatName } from './options.ts';
import type { Problem } from './problems.ts';
import { entityKey, SPLITS, type Sentence, type Split } from './sentence.ts';
import { tooLarge } from './source.ts';
import { statisticsOf, type Statistics } from './statistics.ts';

/** Something for each split. Only the test split is optional. */
export type PerSplit<T> = { train: T; dev: T; test?: T };

export type ReadSplits = Partial<PerSplit<Sentence[]>> & { train: Sentence[] };

/** Where a dataset came from. */
export interface Origin {
  sources: { split: Split; location: string; format: FormatName }[];
  /** How the splits were made, where they are not simply the files. */
  notes: string[];
  credit?: string;
  licence?: string;
}

/** All that is known of a dataset, short of its sentences. */
export interface DatasetSummary {
  fingerprint: string;
  statistics: PerSplit<Statistics>;
  origin: Origin;
  /** What was noticed in the files. */
  problems: Problem[];
  /** What was noticed between the splits. */
  warnings: string[];
}

export interface Dataset extends DatasetSummary {
  splits: PerSplit<Sentence[]>;
}

const HELD_OUT_SHARE = 0.1;
const FEW_ENTITIES = 10;
export const DEFAULT_SPLIT_SEED = 1;

export function splitsOf<T>(values: Partial<Record<Split, T>>): [Split, T][] {
  return SPLITS.flatMap((split): [Split, T][] =>
    values[split] === undefined ? [] : [[split, values[split]]],
  );
}

export function mapSplits<T, U>(values: PerSplit<T>, map: (value: T, split: Split) => U): PerSplit<U> {
  return Object.fromEntries(
    splitsOf(values).map(([split, value]) => [split, map(value, split)]),
  ) as PerSplit<U>;
}

function wordingOf({ tokens }: Sentence): string {
  return tokens.join(' ');
}

/** Whole groups in a seeded order, until they make up `wanted` sentences. None takes that past its double. */
function draw(groups: Map<string, Sentence[]>, wanted: number, seed: number): Set<Sentence> {
  const held = new Set<Sentence>();
  for (const group of new Random(seed, 'hold out').shuffled([...groups.values()])) {
    if (held.size >= wanted) break;
    if (held.size + group.length <= 2 * wanted) group.forEach((sentence) => held.add(sentence));
  }
  return held;
}

/**
 * Sets about a tenth aside: whole documents, unless they are too large for that, as the shards of a corpus are.
 * Otherwise it goes by sentence, and the copies of one stay together.
 */
export function holdOut(
  sentences: Sentence[],
  seed: number,
): { kept: Sentence[]; held: Sentence[]; byDocument: boolean } {
  const wanted = HELD_OUT_SHARE * sentences.length;
  const documents = sentences.some(({ doc }) => doc)
    ? Map.groupBy(sentences, (sentence) => sentence.doc || wordingOf(sentence))
    : undefined;
  let held = documents ? draw(documents, wanted, seed) : new Set<Sentence>();
  const byDocument = documents !== undefined && held.size >= wanted / 2;
  if (!byDocument) {
    const copies = Map.groupBy(sentences, wordingOf);
    if (copies.size < 2)
      throw new UserError('The training set is too small to hold out a dev set. Give one with --dev.');
    held = draw(copies, wanted, seed);
    if (held.size === 0) held = new Set([...copies.values()].sort((a, b) => a.length - b.length)[0]);
  }
  return {
    kept: sentences.filter((sentence) => !held.has(sentence)),
    held: sentences.filter((sentence) => held.has(sentence)),
    byDocument,
  };
}

/** Covers what training sees, so the same annotations give the same fingerprint in any format. */
function fingerprintOf(splits: PerSplit<Sentence[]>): string {
  const hash = createHash('sha256');
  for (const [split, sentences] of splitsOf(splits)) {
    hash.update(split);
    for (const { tokens, entities, heads, wordStarts } of sentences) {
      hash.update(JSON.stringify([tokens, entities.map(entityKey).sort(), heads]));
      if (wordStarts) hash.update(JSON.stringify(wordStarts));
    }
  }
  return hash.digest('hex').slice(0, 16);
}

function sharedSentenceWarnings(splits: PerSplit<Sentence[]>): string[] {
  const wordings = splitsOf(mapSplits(splits, (sentences) => sentences.map(wordingOf)));
  return wordings.slice(0, -1).flatMap(([earlier, known], index) => {
    const seen = new Set(known);
    return wordings.slice(index + 1).flatMap(([later, candidates]) => {
      const shared = candidates.filter((wording) => seen.has(wording)).length;
      if (shared === 0) return [];
      return `${shared} of the ${candidates.length} ${later} sentences ${shared === 1 ? 'is' : 'are'} also in ${earlier}.`;
    });
  });
}

function typeWarnings(statistics: PerSplit<Statistics>): string[] {
  const trained = new Map(Object.entries(statistics.train.types));
  const rare = [...trained].filter(([, count]) => count < FEW_ENTITIES);
  const list = (types: [string, number][]): string =>
    types.map(([type, count]) => `${type} (${count})`).join(', ');
  const warnings = splitsOf(statistics).flatMap(([split, { types }]) => {
    const missing = Object.entries(types).filter(([type]) => !trained.has(type));
    return missing.length > 0 ? `Types in ${split} that are missing from train: ${list(missing)}.` : [];
  });
  if (rare.length > 0)
    warnings.push(`Rare types, with under ${FEW_ENTITIES} entities in train: ${list(rare)}.`);
  return warnings;
}

/** A run reads its own copy of each split, as native records, which may be larger than the files were. */
export function recordsFor(split: Split, sentences: Sentence[]): string[] {
  const records = sentences.map((sentence) => JSON.stringify(sentence));
  if (bytesIn(records) + records.length > LIMITS.bytes)
    throw tooLarge(`In the native format, the ${split} set`);
  return records;
}

/** Completes the splits that were read, and checks them against each other. */
export function assembleDataset(
  read: ReadSplits,
  { origin, problems }: Pick<Dataset, 'origin' | 'problems'>,
  seed = DEFAULT_SPLIT_SEED,
): Dataset {
  let { train, dev } = read;
  const notes = [...origin.notes];
  if (!dev) {
    const { kept, held, byDocument } = holdOut(train, seed);
    const unit = byDocument ? 'document' : 'sentence';
    notes.push(
      `Dev is ${held.length} of the ${train.length} training sentences, held out by ${unit} with seed ${seed}.`,
    );
    [train, dev] = [kept, held];
  }
  const splits = { ...read, train, dev };
  const statistics = mapSplits(splits, statisticsOf);
  if (statistics.train.entities === 0) throw new UserError('The training set has no entities.');
  const types = splitsOf(statistics).flatMap(([, split]) => Object.keys(split.types));
  if (new Set(types).size > LIMITS.types) {
    throw new UserError(
      `The dataset has ${new Set(types).size} entity types, and the limit is ${LIMITS.types}. Check with \`spanlab data inspect\` that the right field was read as the type.`,
    );
  }
  return {
    splits,
    fingerprint: fingerprintOf(splits),
    statistics,
    origin: { ...origin, notes },
    problems,
    warnings: [...sharedSentenceWarnings(splits), ...lookalikeWarnings(types), ...typeWarnings(statistics)],
  };
}
