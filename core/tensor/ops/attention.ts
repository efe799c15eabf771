import { backend, type AttentionKernel, type DropoutSetting } from '../backend.ts';
import { op } from '../tape.ts';
import type { Tensor } from '../tensor.ts';
import { gather, indices, reshape } from './basic.ts';
import type { Groups } from './groups.ts';
import { softmaxGradient } from './layers.ts';

/** Added to a score, this leaves it a weight of exactly 0. Unlike −∞, it is safe in a row of nothing else. */
export const EXCLUDED = -1e30;

/** Packed [rows · heads] in the order of padded [groups, heads, longest]. */
function splitOrder(groups: Groups, heads: number): Int32Array {
  const { count, longest } = groups;
  const padded = groups.padded();
  const order = new Int32Array(count * heads * longest);
  for (let matrix = 0; matrix < count * heads; matrix++) {
    const first = Math.floor(matrix / heads) * longest;
    for (let position = 0; position < longest; position++)
      order[matrix * longest + position] = padded[first + position]! * heads + (matrix % heads);
  }
  return order;
}

/** Padded [groups, heads, longest] in the order of packed [rows, heads]. */
function mergeOrder(groups: Groups, heads: number): Int32Array {
  const order = new Int32Array(groups.rows * heads);
  groups.forEach((group, position, row) => {
    for (let head = 0; head < heads; head++)
      order[row * heads + head] = (group * heads + head) * groups.longest + position;
  });
  return order;
}

export interface HeadLayout {
  /** [rows, heads · width] → [groups · heads, longest, width]. */
  split(x: Tensor): Tensor;
  /** The way back, which drops the padding. */
  merge(x: Tensor): Tensor;
}

/** Pads, splits and transposes in one gather. */
export function headLayout(groups: Groups, heads: number): HeadLayout {
  const [splitRows, mergeRows] = [indices(splitOrder(groups, heads)), indices(mergeOrder(groups, heads))];
  return {
    split: (x) =>
      reshape(gather(reshape(x, [groups.rows * heads, -1]), splitRows), [
        groups.count * heads,
        groups.longest,
        -1,
      ]),
    merge: (x) => reshape(gather(reshape(x, [-1, x.width]), mergeRows), [groups.rows, -1]),
  };
}

/** [groups, 1, 1, longest]: what to add to attention scores so that padding gets no weight. */
export function paddingMask({ count, longest, lengths }: Groups): Tensor {
  const mask = new Float32Array(count * longest);
  lengths.forEach((length, group) => mask.fill(EXCLUDED, group * longest + length, (group + 1) * longest));
  return backend.floats(mask, [count, 1, 1, longest]);
}

/**
 * softmax(QKᵀ/√d)·V within each group: [rows, 3 · heads · d] → [rows, heads · d]. Set up once a batch, for all layers.
 * `observe` is shown the weights, as [groups, heads, longest, longest].
 */
export function selfAttention(
  groups: Groups,
  heads: number,
  headWidth: number,
  observe?: (weights: Tensor) => void,
): (qkv: Tensor, dropout?: DropoutSetting) => Tensor {
  // A fused kernel never forms the weights, so it cannot show them.
  const fused = observe ? undefined : backend.fused.attention?.([...groups.lengths], heads, headWidth);
  const kernel = fused ?? composedAttention(groups, heads, headWidth, observe);
  return (qkv, dropout) => op([qkv], () => kernel(qkv, dropout));
}

function composedAttention(
  groups: Groups,
  heads: number,
  headWidth: number,
  observe?: (weights: Tensor) => void,
): AttentionKernel {
  const { count, longest, rows } = groups;
  const [split, merge] = [splitOrder(groups, heads), mergeOrder(groups, heads)];
  // Each row of `qkv` holds three runs of heads, where a row of the output holds one.
  const inQkv = (row: number, part: number): number => row + (2 * Math.floor(row / heads) + part) * heads;
  const partRows = [0, 1, 2].map((part) => indices(split.map((row) => inQkv(row, part))));
  const qkvOrder = new Int32Array(3 * merge.length);
  merge.forEach((place, row) => {
    for (let part = 0; part < 3; part++) qkvOrder[inQkv(row, part)] = part * split.length + place;
  });
  const [mergeRows, qkvRows, mask] = [indices(merge), indices(qkvOrder), paddingMask(groups)];

  return (qkv, dropout) => {
    const { add, concat, matmul, multiply, scatterAdd, softmax } = backend;
    const flat = (x: Tensor, length: number): Tensor => backend.reshape(x, [length, headWidth]);
    const stacked = (x: Tensor): Tensor => backend.reshape(x, [count * heads, longest, headWidth]);

    const parts = flat(qkv, qkvOrder.length);
    const [unscaled, key, value] = partRows.map((order) => stacked(backend.gather(parts, order)));
    const query = multiply(unscaled!, headWidth ** -0.5);
    const scores = matmul(query, key!, false, true);
    const byHead = softmax(add(backend.reshape(scores, [count, heads, longest, longest]), mask));
    observe?.(byHead);
    const weights = backend.reshape(byHead, scores.shape);
    const kept = dropout?.mask(scores.shape);
    const dropped = (x: Tensor): Tensor => (kept ? multiply(x, kept) : x);
    const mixed = matmul(dropped(weights), value!);

    return {
      value: backend.reshape(backend.gather(flat(mixed, split.length), mergeRows), [rows, heads * headWidth]),
      saved: [query, key!, value!, weights, mergeRows, qkvRows, ...(kept ? [kept] : [])],
      pullback(gradient) {
        const mixedGradient = stacked(scatterAdd(flat(gradient, merge.length), mergeRows, split.length));
        const scoreGradient = softmaxGradient(dropped(matmul(mixedGradient, value!, false, true)), weights);
        const gradients = [
          multiply(matmul(scoreGradient, key!), headWidth ** -0.5),
          matmul(scoreGradient, query, true),
          matmul(dropped(weights), mixedGradient, true),
        ];
        return [
          backend.reshape(backend.gather(flat(concat(gradients, 0), 3 * split.length), qkvRows), qkv.shape),
        ];
      },
    };
  };
}
