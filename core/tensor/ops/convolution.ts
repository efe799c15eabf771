import { backend } from '../backend.ts';
import { op } from '../tape.ts';
import { persistent, type Tensor } from '../tensor.ts';
import { affine, columnSums } from './layers.ts';

const constants = new Map<string, Tensor>();

function cached(key: string, make: () => Tensor): Tensor {
  if (!constants.has(key)) constants.set(key, persistent(make));
  return constants.get(key)!;
}

/** [cells, channels] → [cells, taps · channels]: each cell's neighbours, side by side. */
function patches(x: Tensor, neighbours: Tensor): Tensor {
  const { concat, gather, reshape, zeros } = backend;
  const missing = cached(`zeros ${x.width}`, () => zeros([1, x.width]));
  return reshape(gather(concat([x, missing], 0), neighbours), [x.rows, (neighbours.rows / x.rows) * x.width]);
}

/** Rows [outputs, taps] in the order of [mirrored taps, outputs]. */
function mirrorOrder(outputs: number, taps: number): Tensor {
  const source = (row: number): number => (row % outputs) * taps + taps - 1 - Math.floor(row / outputs);
  return cached(`mirror ${outputs} ${taps}`, () =>
    backend.indices(Int32Array.from({ length: outputs * taps }, (_, row) => source(row))),
  );
}

/**
 * A convolution over only the cells that exist: [cells, inputs] → [cells, outputs], with a weight of
 * [outputs, height, width, inputs]. `neighbours` lists each cell's height × width neighbours, and the number of cells
 * stands for a missing one, which reads as zero.
 */
export function convolve(x: Tensor, neighbours: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  return op(bias ? [x, weight, bias] : [x, weight], () => {
    const { gather, matmul, reshape } = backend;
    const [outputs, taps] = [weight.rows, neighbours.rows / x.rows];
    const seen = patches(x, neighbours);
    return {
      value: affine(seen, reshape(weight, [outputs, seen.width]), bias),
      saved: [seen, neighbours, weight],
      pullback(gradient) {
        // Being neighbours is mutual, so the way back is a convolution with the mirrored kernel.
        const mirrored = gather(reshape(weight, [outputs * taps, x.width]), mirrorOrder(outputs, taps));
        return [
          matmul(patches(gradient, neighbours), mirrored),
          reshape(matmul(gradient, seen, true), weight.shape),
          bias && columnSums(gradient),
        ];
      },
    };
  });
}
