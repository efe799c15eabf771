import { describe, expect, test } from 'vitest';
import { Cells } from '../../../core/models/span/cells.ts';
import { Random } from '../../../core/random.ts';
import { backend, OutOfMemory } from '../../../core/tensor/backend.ts';
import * as ops from '../../../core/tensor/ops/index.ts';
import { gradientsOf } from '../../../core/tensor/tape.ts';
import { liveTensorCount, sizeOf } from '../../../core/tensor/tensor.ts';
import { engine, relativeError, TOLERANCE } from '../../support/engine.ts';
import * as plain from './formulas.ts';

const LENGTHS = [3, 1, 4];
const groups = new ops.Groups(LENGTHS);
const grouped = (rows) => plain.inGroups(rows, LENGTHS);
const cells = new Cells(groups, 3);

/** Values that bf16 holds exactly. None is 0 and few are equal, which keeps clear of the kinks in ReLU and max. */
function sampled(shape, random) {
  const grid = random.shuffled(Array.from({ length: 256 }, (_, index) => (2 * index - 255) / 128));
  return Array.from({ length: sizeOf(shape) }, (_, index) => grid[index % grid.length]);
}

function nested(values, shape) {
  if (shape.length === 1) return values;
  const size = values.length / shape[0];
  return Array.from({ length: shape[0] }, (_, n) =>
    nested(values.slice(n * size, (n + 1) * size), shape.slice(1)),
  );
}

function convolution(x, weight, bias) {
  const spans = [];
  LENGTHS.forEach((_, sentence) =>
    cells.forEachIn(sentence, (start, end) => spans.push({ sentence, start, end })),
  );
  const reach = (weight[0].length - 1) / 2;
  const tap = (kernel, centre, other, cell) => {
    const weights = kernel[other.start - centre.start + reach]?.[other.end - centre.end + reach];
    return weights && other.sentence === centre.sentence ? plain.dot(weights, x[cell]) : 0;
  };
  return spans.map((centre) =>
    weight.map(
      (kernel, out) => bias[out] + plain.total(spans.map((other, cell) => tap(kernel, centre, other, cell))),
    ),
  );
}

function bothDirections(gates, weights) {
  return grouped(gates).flatMap((rows) => {
    const forward = plain.lstm(
      rows.map((row) => row.slice(0, 8)),
      weights[0],
    );
    const backward = plain.lstm(rows.map((row) => row.slice(8)).toReversed(), weights[1]).toReversed();
    return forward.map((row, index) => [...row, ...backward[index]]);
  });
}

const TARGETS = [
  [0.9, 0.1, 0],
  [0, 0, 1],
];
const lossOf = (link) => (x) =>
  ops.crossEntropy(x, link, Float32Array.from(TARGETS.flat()), Float32Array.of(0.25, 2));
const weighted = (terms) => [0.25 * plain.total(terms[0]) + 2 * plain.total(terms[1])];

/** Each is the shapes of the inputs, the op, and its formula. */
// prettier-ignore
const CASES = {
  add: [[[3, 4], [3, 1]], ops.add, (a, b) => plain.each(a, (value, r) => value + b[r][0])],
  multiply: [[[3, 4], [1, 4]], ops.multiply, (a, b) => plain.each(a, (value, _, c) => value * b[0][c])],
  'a tensor used twice': [[[2, 3]], (x) => ops.multiply(x, ops.scale(x, 3)), (x) => plain.each(x, (v) => 3 * v * v)],
  matmul: [[[2, 3, 4], [2, 4, 5]], ops.matmul, (a, b) => a.map((matrix, n) => plain.product(matrix, b[n]))],
  'matmul, transposed': [[[3, 4], [5, 4]], (a, b) => ops.matmul(a, b, { transposeB: true }), (a, b) => plain.product(a, plain.transposed(b))],
  linear: [[[3, 4], [5, 4], [5]], ops.linear, (x, w, b) => x.map((row) => w.map((unit, n) => plain.dot(row, unit) + b[n]))],
  concat: [[[3, 2], [3, 4]], (a, b) => ops.concat([a, b], 1), (a, b) => a.map((row, r) => [...row, ...b[r]])],
  gather: [[[4, 3]], (x) => ops.gather(x, ops.indices([2, 0, 2])), (x) => [x[2], x[0], x[2]]],
  sum: [[[3, 4]], (x) => ops.sum(x, 0), (x) => plain.transposed(x).map(plain.total)],
  mean: [[[3, 4]], (x) => ops.mean(x, 1), (x) => x.map((row) => plain.total(row) / 4)],
  max: [[[3, 4]], (x) => ops.max(x, 1), (x) => x.map((row) => Math.max(...row))],
  relu: [[[3, 4]], ops.relu, (x) => plain.each(x, (value) => Math.max(0, value))],
  sigmoid: [[[3, 4]], ops.sigmoid, (x) => plain.each(x, plain.sigmoid)],
  gelu: [[[3, 4]], ops.gelu, (x) => plain.each(x, plain.gelu)],
  softmax: [[[3, 4]], ops.softmax, (x) => x.map(plain.softmax)],
  layerNorm: [[[3, 8], [8], [8]], (x, w, b) => ops.layerNorm(x, w, b, 1e-5), (x, w, b) => x.map((row) => plain.layerNorm(row, w, b))],
  'max of groups': [[[8, 3]], (x) => ops.groupMax(groups)(x), (x) => grouped(x).map((rows) => plain.transposed(rows).map((column) => Math.max(...column)))],
  'mean of groups': [[[8, 3]], (x) => ops.membership(groups).mean(x), (x) => grouped(x).map((rows) => plain.transposed(rows).map((column) => plain.total(column) / column.length))],
  spread: [[[3, 2]], (x) => ops.membership(groups).spread(x), (x) => LENGTHS.map((length, group) => Array(length).fill(x[group]))],
  selfAttention: [[[8, 48]], (qkv) => ops.selfAttention(groups, 2, 8)(qkv), (qkv) => grouped(qkv).map((rows) => plain.attention(rows, 2))],
  bidirectionalLstm: [[[8, 16], [2, 8, 2]], (gates, w) => ops.bidirectionalLstm(gates, w, groups), bothDirections],
  rotary: [[[8, 6]], (x) => ops.rotary(groups, 6)(x), (x) => grouped(x).map((rows) => rows.map(plain.rotated))],
  'convolve, 3 × 3': [[[cells.count, 2], [3, 3, 3, 2], [3]], (x, w, b) => ops.convolve(x, cells.neighbours(3), w, b), convolution],
  'convolve, 7 × 7': [[[cells.count, 2], [1, 7, 7, 2], [1]], (x, w, b) => ops.convolve(x, cells.neighbours(7), w, b), convolution],
  'softmax cross-entropy': [[[2, 3]], lossOf('softmax'), (x) => weighted(plain.each(x.map(plain.softmax), (p, r, c) => TARGETS[r][c] * Math.log(1 / p)))],
  'sigmoid cross-entropy': [[[2, 3]], lossOf('sigmoid'), (x) => weighted(plain.each(x, (v, r, c) => Math.log1p(Math.exp(v)) - TARGETS[r][c] * v))],
};

test.each(Object.keys(CASES))('%s has the value and the gradients of its formula', (name) => {
  const [shapes, op, formula] = CASES[name];
  const random = new Random(name);
  const inputs = shapes.map((shape) => sampled(shape, random));
  const evaluate = () => formula(...inputs.map((values, n) => nested(values, shapes[n]))).flat(3);
  const expected = evaluate();
  const direction = sampled([expected.length], random);
  const slope = (values, index) => {
    const at = (shift) => {
      values[index] += shift;
      const result = plain.dot(evaluate(), direction);
      values[index] -= shift;
      return result;
    };
    return (at(2 ** -16) - at(-(2 ** -16))) * 2 ** 15;
  };

  ops.scope(() => {
    const tensors = inputs.map((values, n) => ops.constant(Float32Array.from(values), shapes[n]));
    expect(relativeError(ops.read(op(...tensors)), expected)).toBeLessThan(TOLERANCE);
    const gradients = gradientsOf(tensors, () => {
      const flat = ops.reshape(
        ops.scope(() => op(...tensors)),
        [-1],
      );
      return ops.sum(ops.multiply(flat, ops.constant(Float32Array.from(direction), flat.shape)), 0);
    });
    gradients.forEach((gradient, n) => {
      expect(gradient.shape).toEqual(shapes[n]);
      const slopes = inputs[n].map((_, index) => slope(inputs[n], index));
      expect(relativeError(ops.read(gradient), slopes), `input ${n}`).toBeLessThan(TOLERANCE);
    });
  });
});

describe('dropout', () => {
  const dropped = (seed, size = 20_000) =>
    ops.scope(() => {
      const ones = ops.constant(new Float32Array(size).fill(1), [size / 100, 100]);
      return [...ops.read(new ops.Dropout(new Random(seed)).apply(ones, 0.75))];
    });

  test('drops at its rate and keeps the mean', () => {
    const values = dropped(1);
    expect(new Set(values)).toEqual(new Set([0, 4]));
    expect(plain.total(values) / values.length).toBeCloseTo(1, 1);
  });

  test('follows its seed alone, whatever was drawn before', () => {
    const first = dropped(1);
    dropped(2, 1_000_000);
    expect(dropped(1)).toEqual(first);
    const other = dropped(2);
    const agreement = first.filter((value, index) => value === other[index]).length / first.length;
    expect(agreement).toBeCloseTo(0.75 ** 2 + 0.25 ** 2, 1);
  });

  test('attention goes back through the mask that it went forward with', () => {
    const random = new Random('attention');
    ops.scope(() => {
      const values = sampled([8, 48], random);
      const qkv = ops.constant(Float32Array.from(values), [8, 48]);
      let output;
      const [gradient] = gradientsOf([qkv], () => {
        output = ops.selfAttention(groups, 2, 8)(qkv, new ops.Dropout(random).at(0.5));
        return ops.sum(ops.reshape(ops.multiply(output, output), [-1]), 0);
      });
      // The output is linear in V, so V·∂‖output‖²/∂V = 2‖output‖² exactly when both passes drop the same weights.
      const alongValues = ops
        .read(gradient)
        .map((slope, index) => (index % 48 >= 32 ? slope * values[index] : 0));
      const square = plain.total(ops.read(output).map((value) => value * value));
      expect(relativeError([plain.total(alongValues)], [2 * square])).toBeLessThan(TOLERANCE);
    });
  });
});

describe('memory', () => {
  test('a scope frees all that it does not return, also when it throws', () => {
    const before = liveTensorCount();
    let lost;
    const failing = () =>
      gradientsOf([(lost = ops.constant(Float32Array.of(1, 2), [1, 2]))], () => {
        ops.gelu(lost);
        throw new Error('halfway');
      });
    expect(() => ops.scope(failing)).toThrow('halfway');
    expect(liveTensorCount()).toBe(before);
    expect(() => ops.read(lost)).toThrow('after its scope ended');
  });

  // WebAssembly cannot even ask for so much.
  test.skipIf(engine.engine === 'portable')('running out of it is told apart from other failures', () => {
    expect(() => ops.scope(() => backend.zeros([2 ** 24, 2 ** 22]))).toThrow(OutOfMemory);
    expect(() => ops.scope(() => backend.reshape(backend.zeros([2, 3]), [5]))).toThrow(/failed.*5/s);
  });
});
