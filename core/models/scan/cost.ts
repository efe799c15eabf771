import type { ScanConfig } from '../../config/schema.ts';
import { encoderCost, type Cost, type EncoderSize, type SentenceSize } from '../../encoder/cost.ts';
import type { Task } from '../task.ts';

/** `framing` is the mean number of pieces in a query and its markers. */
export function scanCost(
  { heads }: ScanConfig,
  { types, maxSpanWidth }: Task,
  shape: EncoderSize,
  { words, pieces }: SentenceSize,
  framing: number,
): Cost {
  const { operations, floats, maps } = encoderCost(shape, pieces, framing);
  const attention = heads * pieces ** 2;
  // An untrained model makes candidates of about a quarter of all spans.
  const matching = words * Math.min(words, maxSpanWidth) * 2 * shape.width;
  return {
    operations: types.length * (operations + 16 * pieces * shape.width ** 2),
    floats: types.length * (floats + 6 * attention + matching),
    maps: types.length * (maps + 2 * attention),
  };
}
