import jStat from 'jstat';
import { ratio } from './scores.ts';
import { mean, variance } from './statistics.ts';

export const LEVEL = 0.05;
/** Below these, the estimates of variance are too rough to support a verdict. */
export const MIN_SEEDS = 3;
export const MIN_ENTITIES = 30;

/** One run's counts in each sentence. Its F1 is 2 Σ tp / Σ (gold + predicted). */
export interface SentenceCounts {
  tp: Uint32Array;
  gold: Uint32Array;
  predicted: Uint32Array;
}

export interface PairedTest {
  /** The mean F1 of the variant less that of the baseline. */
  difference: number;
  /** The 95% confidence interval of the difference. */
  low: number;
  high: number;
  p: number;
}

export function total(counts: Uint32Array): number {
  return counts.reduce((a, b) => a + b, 0);
}

/** A run's F1, and how far each sentence pulls it: to first order, F1 is a sum of independent influences. */
function linearise({ tp, gold, predicted }: SentenceCounts): { f1: number; influence: Float64Array } {
  const size = total(gold) + total(predicted);
  const f1 = ratio(2 * total(tp), size);
  const influence = new Float64Array(tp.length);
  for (let at = 0; at < tp.length; at++) {
    influence[at] = ratio(2 * tp[at]! - f1 * (gold[at]! + predicted[at]!), size);
  }
  return { f1, influence };
}

interface SeedSummary {
  f1: number;
  /** The variance of the mean F1 that the seeds cause. */
  seedVariance: number;
  /** Each sentence's influence, as a mean over the seeds. */
  influence: Float64Array;
  /** The part of Σ influence² that comes from seeds disagreeing on a sentence. `seedVariance` has it already. */
  disagreement: number;
}

function summarise(runs: readonly SentenceCounts[]): SeedSummary {
  const seeds = runs.map(linearise);
  const scores = seeds.map(({ f1 }) => f1);
  const influence = new Float64Array(runs[0]!.tp.length);
  let squares = 0;
  for (let at = 0; at < influence.length; at++) {
    for (const seed of seeds) influence[at]! += seed.influence[at]! / seeds.length;
    for (const seed of seeds) squares += (seed.influence[at]! - influence[at]!) ** 2;
  }
  return {
    f1: mean(scores),
    seedVariance: variance(scores) / seeds.length,
    influence,
    disagreement: squares / (seeds.length - 1) / seeds.length,
  };
}

/**
 * Whether a variant's F1 would still differ from the baseline's with other seeds and other test sentences.
 * Each side has two runs or more, all scored on the same sentences.
 *
 * This is Obuchowski and Rockette's test for readers and cases, with seeds as the readers:
 *
 *     variance = s²_a / n_a + s²_b / n_b + max(0, Σ_sentences (ū_b − ū_a)² − disagreement)
 *
 * The last term pairs the sides by sentence, so a sentence that is hard for both cancels out. Only the seed terms
 * are estimated from few values, so they set the degrees of freedom, by Satterthwaite's rule.
 */
export function pairedTest(
  baseline: readonly SentenceCounts[],
  variant: readonly SentenceCounts[],
): PairedTest {
  const [a, b] = [summarise(baseline), summarise(variant)];
  const difference = b.f1 - a.f1;
  const paired = a.influence.reduce((squares, value, at) => squares + (b.influence[at]! - value) ** 2, 0);
  const totalVariance =
    a.seedVariance + b.seedVariance + Math.max(0, paired - a.disagreement - b.disagreement);

  // Rounding leaves about 1e-32 where runs agree exactly.
  if (totalVariance < 1e-24) {
    return { difference, low: difference, high: difference, p: Math.abs(difference) < 1e-12 ? 1 : 0 };
  }
  const roughness = a.seedVariance ** 2 / (baseline.length - 1) + b.seedVariance ** 2 / (variant.length - 1);
  // The t distribution is normal to three places by 1,000 degrees, and its routines need a finite number.
  const degrees = Math.min(1000, totalVariance ** 2 / roughness);
  const error = Math.sqrt(totalVariance);
  const margin = jStat.studentt.inv(1 - LEVEL / 2, degrees) * error;
  const p = 2 * jStat.studentt.cdf(-Math.abs(difference) / error, degrees);
  return { difference, low: difference - margin, high: difference + margin, p };
}
