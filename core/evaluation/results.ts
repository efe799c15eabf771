import type { Entity } from '../corpus/sentence.ts';
import { formatScore } from '../format.ts';
import { distinctEntities, type Metric, METRICS, scoreOf } from './scores.ts';
import {
  LEVEL,
  MIN_ENTITIES,
  MIN_SEEDS,
  type PairedTest,
  pairedTest,
  type SentenceCounts,
  total,
} from './significance.ts';
import { holm, type Spread, spreadOf } from './statistics.ts';

/** For each thing that is counted, the sentence that it is in. A count for every type and sentence would be far larger. */
type Places = Record<keyof SentenceCounts, number[]>;

/** What a run found, for each type and, under `null`, for all of them. */
export type Tally = Map<string | null, Places>;

export type Verdict = 'better' | 'worse' | 'unclear' | 'few-seeds' | 'few-entities';

export interface Difference {
  /** Mean F1 less the baseline's. */
  f1: number;
  verdict: Verdict;
  /** Absent with too few seeds or entities. The verdict rests on `adjustedP`. */
  test?: PairedTest & { adjustedP: number };
}

export interface ResultCell extends Record<Metric, Spread> {
  /** The F1 of each run. */
  runs: number[];
  /** The measures in which no variant is better. */
  best: Metric[];
  difference?: Difference;
}

export interface ResultRow {
  /** `null` is the total, which comes last. */
  type: string | null;
  support: number;
  /** One for each variant. A variant with no finished run has `null`. */
  cells: (ResultCell | null)[];
}

function noPlaces(): Places {
  return { tp: [], gold: [], predicted: [] };
}

export function tallyRun(gold: readonly Entity[][], predicted: readonly Entity[][]): Tally {
  const tally: Tally = new Map([[null, noPlaces()]]);
  gold.forEach((entities, at) => {
    const add = ({ type }: Entity, count: keyof Places): void => {
      if (!tally.has(type)) tally.set(type, noPlaces());
      tally.get(type)![count].push(at);
      tally.get(null)![count].push(at);
    };
    const wanted = distinctEntities(entities);
    for (const entity of wanted.values()) add(entity, 'gold');
    for (const [key, entity] of distinctEntities(predicted[at]!)) {
      add(entity, 'predicted');
      if (wanted.has(key)) add(entity, 'tp');
    }
  });
  return tally;
}

/** Leaves out the sentences in which no run has anything to count, since they change neither a score nor a test. */
function countBySentence(variants: readonly Places[][]): SentenceCounts[][] {
  const columns = new Map<number, number>();
  for (const { gold, predicted } of variants.flat()) {
    for (const at of [...gold, ...predicted]) if (!columns.has(at)) columns.set(at, columns.size);
  }
  const count = (places: number[]): Uint32Array => {
    const counts = new Uint32Array(columns.size);
    for (const at of places) counts[columns.get(at)!]!++;
    return counts;
  };
  return variants.map((runs) =>
    runs.map(({ tp, gold, predicted }) => ({
      tp: count(tp),
      gold: count(gold),
      predicted: count(predicted),
    })),
  );
}

function cellOf(runs: readonly SentenceCounts[]): ResultCell {
  const scores = runs.map((counts) => {
    const tp = total(counts.tp);
    return scoreOf({ tp, fp: total(counts.predicted) - tp, fn: total(counts.gold) - tp });
  });
  const spread = (metric: Metric): Spread => spreadOf(scores.map((score) => score[metric]));
  return {
    precision: spread('precision'),
    recall: spread('recall'),
    f1: spread('f1'),
    runs: scores.map(({ f1 }) => f1),
    best: [],
  };
}

/** Compares as printed, to two decimals of a percentage, so that figures that look equal are bold together. */
function markBest(cells: readonly ResultCell[]): void {
  if (cells.length < 2) return;
  for (const metric of METRICS) {
    const printed = cells.map((cell) => Number(formatScore(cell[metric].mean)));
    const highest = Math.max(...printed);
    cells.forEach((cell, index) => highest > 0 && printed[index] === highest && cell.best.push(metric));
  }
}

function rowOf(type: string | null, variants: readonly (readonly Tally[])[], baseline: number): ResultRow {
  const counts = countBySentence(variants.map((runs) => runs.map((tally) => tally.get(type) ?? noPlaces())));
  const support = total(counts.flat()[0]!.gold);
  const cells = counts.map((runs) => (runs.length > 0 ? cellOf(runs) : null));
  markBest(cells.filter((cell) => cell !== null));

  const reference = cells[baseline];
  cells.forEach((cell, index) => {
    if (!cell || !reference || index === baseline) return;
    const f1 = cell.f1.mean - reference.f1.mean;
    if (support < MIN_ENTITIES) cell.difference = { f1, verdict: 'few-entities' };
    else if (Math.min(cell.runs.length, reference.runs.length) < MIN_SEEDS) {
      cell.difference = { f1, verdict: 'few-seeds' };
    } else {
      const test = pairedTest(counts[baseline]!, counts[index]!);
      cell.difference = { f1, verdict: 'unclear', test: { ...test, adjustedP: test.p } };
    }
  });
  return { type, support, cells };
}

/** Corrects the tests of these rows as one family, and gives their verdicts. */
function judge(rows: readonly ResultRow[]): void {
  const tested = rows.flatMap(({ cells }) =>
    cells.flatMap((cell) => (cell?.difference?.test ? cell.difference : [])),
  );
  holm(tested.map(({ test }) => test!.p)).forEach((adjustedP, index) => {
    const difference = tested[index]!;
    difference.test!.adjustedP = adjustedP;
    if (adjustedP < LEVEL) difference.verdict = difference.f1 > 0 ? 'better' : 'worse';
  });
}

/**
 * A study's table, from each variant's finished runs on the same sentences. The totals are one family of tests and
 * the types another, so that looking at types costs the main question no power.
 */
export function resultRows(variants: readonly (readonly Tally[])[], baseline: number): ResultRow[] {
  const tallies = variants.flat();
  if (tallies.length === 0) return [];
  const types = [...new Set(tallies.flatMap((tally) => [...tally.keys()]))].filter((type) => type !== null);
  const typeRows = types.sort().map((type) => rowOf(type, variants, baseline));
  const totalRow = rowOf(null, variants, baseline);
  judge(typeRows);
  judge([totalRow]);
  return [...typeRows, totalRow];
}
