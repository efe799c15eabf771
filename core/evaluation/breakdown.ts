import type { Entity } from '../corpus/sentence.ts';
import type { Evaluation } from './evaluation.ts';
import { BUCKETS, type Facet, FACETS, place, type Side, SIDES } from './facets.ts';
import { type Kind, KINDS, type Match } from './matching.ts';
import { ratio, type Score, scoreOf } from './scores.ts';

/** Recall is over the gold entities in the bucket, and precision over the predictions in it. */
export interface Bucket extends Record<Side, { total: number; correct: number }> {
  name: string;
  precision: number;
  recall: number;
  f1: number;
}

/** How many matches have one kind and one pair of types. */
export interface ConfusionCount {
  kind: Kind;
  gold?: string;
  predicted?: string;
  count: number;
}

/** The scores when predictions under `threshold` are dropped. */
export interface CurvePoint extends Score {
  threshold: number;
}

/** Counts are summed over the runs. */
export interface Breakdown {
  runs: number;
  total: Score;
  kinds: Record<Kind, number>;
  facets: Record<Facet, Bucket[]>;
  confusion: ConfusionCount[];
  curve: CurvePoint[];
}

const CURVE_POINTS = 200;

/** Whether a side of a match has an entity, and one of the type that is looked at. */
type Counted = (entity: Entity | undefined) => boolean;

function facetsOf(evaluation: Evaluation, isCounted: Counted): Record<Facet, Bucket[]> {
  const tallies = FACETS.map(() => new Map<string, Pick<Bucket, Side>>());
  for (const run of evaluation.runs) {
    run.forEach((matches, at) => {
      for (const side of SIDES) {
        for (const [{ kind }, placed] of place(evaluation.sentences[at]!.tokens, matches, side)) {
          if (!isCounted(placed.entity)) continue;
          tallies.forEach((tally, index) => {
            const name = BUCKETS[FACETS[index]!].bucketOf(placed, evaluation);
            if (name === undefined) return;
            if (!tally.has(name)) {
              tally.set(name, { gold: { total: 0, correct: 0 }, predicted: { total: 0, correct: 0 } });
            }
            const counts = tally.get(name)![side];
            counts.total++;
            if (kind === 'correct') counts.correct++;
          });
        }
      }
    });
  }
  const entries = FACETS.map((facet, index) => {
    const tally = tallies[index]!;
    const names = BUCKETS[facet].names?.filter((name) => tally.has(name)) ?? [...tally.keys()].sort();
    return [facet, names.map((name) => bucketFrom(name, tally.get(name)!))];
  });
  return Object.fromEntries(entries);
}

function bucketFrom(name: string, { gold, predicted }: Pick<Bucket, Side>): Bucket {
  const precision = ratio(predicted.correct, predicted.total);
  const recall = ratio(gold.correct, gold.total);
  return { name, gold, predicted, precision, recall, f1: ratio(2 * precision * recall, precision + recall) };
}

function confusionOf(matches: readonly Match[]): ConfusionCount[] {
  const cells = new Map<string, ConfusionCount>();
  for (const { kind, gold, predicted } of matches) {
    const key = `${kind}\0${gold?.type}\0${predicted?.type}`;
    if (!cells.has(key)) cells.set(key, { kind, gold: gold?.type, predicted: predicted?.type, count: 0 });
    cells.get(key)!.count++;
  }
  return [...cells.values()];
}

/** From the highest threshold to the lowest, which keeps every prediction. Empty if any prediction has no score. */
function curveOf(predictions: Match[], goldCount: number): CurvePoint[] {
  if (predictions.some(({ predicted }) => predicted!.score === undefined)) return [];
  predictions.sort((a, b) => b.predicted!.score! - a.predicted!.score!);

  const points: CurvePoint[] = [];
  const stride = predictions.length / CURVE_POINTS;
  let [tp, drawnAt] = [0, 0];
  predictions.forEach(({ kind, predicted }, index) => {
    if (kind === 'correct') tp++;
    const [kept, threshold] = [index + 1, predicted!.score!];
    const next = predictions[kept]?.predicted!.score;
    if (next === threshold || (next !== undefined && kept - drawnAt < stride)) return;
    points.push({ threshold, ...scoreOf({ tp, fp: kept - tp, fn: goldCount - tp }) });
    drawnAt = kept;
  });
  return points;
}

/** With a `type`, only its gold entities and predictions count, and the errors that either has a part in. */
export function breakDown(evaluation: Evaluation, type?: string): Breakdown {
  const isCounted: Counted = (entity) => entity !== undefined && (type === undefined || entity.type === type);
  const matches = evaluation.runs
    .flat(2)
    .filter(({ gold, predicted }) => isCounted(gold) || isCounted(predicted));
  const kinds = Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Record<Kind, number>;
  for (const { kind } of matches) kinds[kind]++;
  const predictions = matches.filter(({ predicted }) => isCounted(predicted));
  const goldCount = matches.filter(({ gold }) => isCounted(gold)).length;
  const tp = kinds.correct;
  return {
    runs: evaluation.runs.length,
    total: scoreOf({ tp, fp: predictions.length - tp, fn: goldCount - tp }),
    kinds,
    facets: facetsOf(evaluation, isCounted),
    confusion: confusionOf(matches),
    curve: curveOf(predictions, goldCount),
  };
}
