import { type Entity, entityKey } from '../corpus/sentence.ts';

export interface Counts {
  tp: number;
  fp: number;
  fn: number;
}

/** Fractions of 1. A fraction with nothing to count, 0/0, is 0. */
export interface Score extends Counts {
  precision: number;
  recall: number;
  f1: number;
}

export interface Scores extends Score {
  /** Every type in the gold or the predictions. A type may be named `constructor`, so read with `typeScore`. */
  types: Record<string, Score>;
}

export const METRICS = ['precision', 'recall', 'f1'] as const;
export type Metric = (typeof METRICS)[number];

export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

export function scoreOf({ tp, fp, fn }: Counts): Score {
  return {
    precision: ratio(tp, tp + fp),
    recall: ratio(tp, tp + fn),
    f1: ratio(2 * tp, 2 * tp + fp + fn),
    tp,
    fp,
    fn,
  };
}

function noCounts(): Counts {
  return { tp: 0, fp: 0, fn: 0 };
}

export function typeScore({ types }: Scores, type: string): Score {
  return Object.hasOwn(types, type) ? types[type]! : scoreOf(noCounts());
}

/** A sentence's distinct entities by key. Of repeated predictions, the most confident stays. */
export function distinctEntities(entities: readonly Entity[]): Map<string, Entity> {
  const byKey = new Map<string, Entity>();
  for (const entity of entities) {
    const key = entityKey(entity);
    const seen = byKey.get(key);
    if (!seen || (entity.score ?? 0) > (seen.score ?? 0)) byKey.set(key, entity);
  }
  return byKey;
}

/** Strict micro-averaged scores: a prediction is right when a gold entity has the same tokens and type. */
export function score(gold: readonly Entity[][], predicted: readonly Entity[][]): Scores {
  if (gold.length !== predicted.length) {
    throw new RangeError(`${gold.length} gold sentences cannot be scored against ${predicted.length}.`);
  }
  const total = noCounts();
  const byType = new Map<string, Counts>();
  const add = ({ type }: Entity, count: keyof Counts): void => {
    if (!byType.has(type)) byType.set(type, noCounts());
    byType.get(type)![count]++;
    total[count]++;
  };

  gold.forEach((entities, sentence) => {
    const wanted = distinctEntities(entities);
    const found = distinctEntities(predicted[sentence]!);
    for (const [key, entity] of wanted) add(entity, found.has(key) ? 'tp' : 'fn');
    for (const [key, entity] of found) if (!wanted.has(key)) add(entity, 'fp');
  });

  const types = [...byType.keys()].toSorted().map((type) => [type, scoreOf(byType.get(type)!)] as const);
  return { ...scoreOf(total), types: Object.fromEntries(types) };
}
