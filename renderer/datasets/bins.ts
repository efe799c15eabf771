import type { Histogram } from '../../core/corpus/statistics.ts';

export interface Bin {
  label: string;
  count: number;
}

const MOST_BINS = 30;
/** The share of all that gets bins of its own. A few outliers would otherwise squeeze the rest into one bar. */
const BODY = 0.995;

/** Bins of equal, round width from 1 upwards, and one for a long tail. */
export function binsOf(histogram: Histogram): Bin[] {
  const total = histogram.reduce((sum, [, count]) => sum + count, 0);
  const largest = histogram.at(-1)?.[0] ?? 0;
  let seen = 0;
  const end =
    largest <= MOST_BINS ? largest : histogram.find(([, count]) => (seen += count) >= BODY * total)![0];
  const power = 10 ** Math.max(0, Math.floor(Math.log10(end / MOST_BINS)));
  const width = power * [1, 2, 5, 10].find((factor) => factor * power * MOST_BINS >= end)!;

  const bins = Array.from({ length: Math.max(1, Math.ceil(end / width)) }, (_, index) => ({
    label: width === 1 ? `${index + 1}` : `${index * width + 1}–${(index + 1) * width}`,
    count: 0,
  }));
  if (largest > bins.length * width) bins.push({ label: `over ${bins.length * width}`, count: 0 });
  for (const [value, count] of histogram)
    bins[Math.min(Math.ceil(value / width) || 1, bins.length) - 1]!.count += count;
  return bins;
}
