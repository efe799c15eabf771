import type { Tensor, FloatArray } from '../tensor.ts';
import { read } from './basic.ts';

/** Reads padded [groups, heads, longest, longest] weights as one [heads, length, length] array for each group. */
export function readSquares(weights: Tensor, lengths: readonly number[]): FloatArray[] {
  const [padded, heads, longest] = [read(weights), weights.shape[1]!, weights.width];
  return lengths.map((length, group) => {
    const data = new Float32Array(heads * length * length);
    for (let row = 0; row < heads * length; row++) {
      const start = ((group * heads + Math.floor(row / length)) * longest + (row % length)) * longest;
      data.set(padded.subarray(start, start + length), row * length);
    }
    return { shape: [heads, length, length], data };
  });
}
