import type { Bucket } from './breakdown.ts';
import type { Facet } from './facets.ts';
import { type Kind, KINDS } from './matching.ts';
import type { Metric } from './scores.ts';

export const ERROR_KINDS = KINDS.filter((kind) => kind !== 'correct');

export const KIND_NAMES: Record<Kind, string> = {
  correct: 'correct',
  type: 'wrong type',
  boundary: 'wrong boundary',
  both: 'both wrong',
  missed: 'missed',
  spurious: 'spurious',
};

export const FACET_NAMES: Record<Facet, string> = {
  type: 'type',
  nesting: 'nesting',
  role: 'place in the nesting',
  depth: 'depth',
  entityLength: 'entity length',
  sentenceLength: 'sentence length',
  seen: 'occurrence in training',
};

/** A count that is summed over runs, as the mean of one run. */
export function perRun(count: number, runs: number): string {
  const digits = runs > 1 && count / runs < 100 ? 1 : 0;
  return (count / runs).toLocaleString('en', { maximumFractionDigits: digits });
}

/** A bucket's measure in percent, or a dash where it has nothing to count: 0 would read as a failure. */
export function bucketFigure(bucket: Bucket, metric: Metric, digits: number): string {
  const { total } = bucket[metric === 'precision' ? 'predicted' : 'gold'];
  return total > 0 ? (100 * bucket[metric]).toFixed(digits) : '–';
}
