import { ratio } from './scores.ts';

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return ratio(sum(values), values.length);
}

/** The sample variance, of two values or more. */
export function variance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

export interface Spread {
  mean: number;
  /** The sample standard deviation. One value has none. */
  deviation: number | null;
}

export function spreadOf(values: readonly number[]): Spread {
  return { mean: mean(values), deviation: values.length > 1 ? Math.sqrt(variance(values)) : null };
}

/** Holm's adjusted p-values: rejecting those under α keeps the chance of any false rejection under α. */
export function holm(pValues: readonly number[]): number[] {
  const ascending = [...pValues.keys()].toSorted((a, b) => pValues[a]! - pValues[b]!);
  const adjusted = [...pValues];
  let floor = 0;
  ascending.forEach((index, rank) => {
    floor = Math.max(floor, Math.min(1, pValues[index]! * (pValues.length - rank)));
    adjusted[index] = floor;
  });
  return adjusted;
}
