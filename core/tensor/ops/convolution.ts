import { backend } from '../backend.ts';
import { op } from '../tape.ts';
import { persistent, type Tensor } from '../tensor.ts';
import { affine, columnSums } from './layers.ts';

/** [cells, channels] → [cells, taps · channels]: each cell's neighbours, side by side. */
function patches(x: Tensor, neighbours: Tensor): Tensor {
  const { concat, gather, reshape, zeros } = backend;
  const gathered = gather(concat([x, zeros([1, x.width])], 0), neighbours);
  return reshape(gathered, [x.rows, (neighbours.rows / x.rows) * x.width]);
}

const mirrorOrders = new Map<string, Tensor>();

/** Rows [outputs, taps] in the order of [mirrored taps, outputs]. */
function mirrorOrder(outputs: number, taps: number): Tensor {
  const key = `${outputs}×${taps}`;
  if (!mirrorOrders.has(key)) {
    const source = (row: number): number => (row % outputs) * taps + taps - 1 - Math.floor(row / outputs);
    const order = Int32Array.from({ length: outputs * taps }, (_, row) => source(row));
    mirrorOrders.set(
      key,
      persistent(() => backend.indices(order)),
    );
  }
  return mirrorOrders.get(key)!;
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
