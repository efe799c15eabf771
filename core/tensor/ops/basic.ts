import { backend, type Precision } from '../backend.ts';
import { op } from '../tape.ts';
import { sizeOf, type Shape, type Tensor } from '../tensor.ts';

export function constant(data: Float32Array, shape: Shape, precision?: Precision): Tensor {
  return backend.floats(data, shape, precision);
}

/** Row numbers for `gather`. */
export function indices(rows: ArrayLike<number>): Tensor {
  return backend.indices(rows instanceof Int32Array ? rows : Int32Array.from(rows));
}

/** Copies a tensor's numbers to JavaScript, which waits for the device. */
export function read(x: Tensor): Float32Array {
  return backend.read(x);
}

/** Sums a gradient over the axes along which an input of the same rank was broadcast. */
function unbroadcast(gradient: Tensor, input: Tensor): Tensor {
  return input.shape.reduce(
    (summed, length, axis) => (length === summed.shape[axis] ? summed : backend.sum(summed, axis)),
    gradient,
  );
}

export function add(a: Tensor, b: Tensor): Tensor {
  return op([a, b], () => ({
    value: backend.add(a, b),
    pullback: (gradient) => [a, b].map((input) => (input.tracked ? unbroadcast(gradient, input) : undefined)),
  }));
}

export function multiply(a: Tensor, b: Tensor): Tensor {
  return op([a, b], () => ({
    value: backend.multiply(a, b),
    saved: [...(a.tracked ? [b] : []), ...(b.tracked ? [a] : [])],
    pullback: (gradient) => [
      a.tracked ? unbroadcast(backend.multiply(gradient, b), a) : undefined,
      b.tracked ? unbroadcast(backend.multiply(gradient, a), b) : undefined,
    ],
  }));
}

export function scale(x: Tensor, factor: number): Tensor {
  return op([x], () => ({
    value: backend.multiply(x, factor),
    pullback: (gradient) => [backend.multiply(gradient, factor)],
  }));
}

/** a·b, with at most one of them transposed, for matrices or stacks of them. */
export function matmul(a: Tensor, b: Tensor, { transposeA = false, transposeB = false } = {}): Tensor {
  const aGradient = (gradient: Tensor): Tensor =>
    transposeA ? backend.matmul(b, gradient, false, true) : backend.matmul(gradient, b, false, !transposeB);
  const bGradient = (gradient: Tensor): Tensor =>
    transposeB ? backend.matmul(gradient, a, true) : backend.matmul(a, gradient, !transposeA);
  return op([a, b], () => ({
    value: backend.matmul(a, b, transposeA, transposeB),
    saved: [...(a.tracked ? [b] : []), ...(b.tracked ? [a] : [])],
    pullback: (gradient) => [
      a.tracked ? aGradient(gradient) : undefined,
      b.tracked ? bGradient(gradient) : undefined,
    ],
  }));
}

/** One length may be −1, for whatever is left. */
export function reshape(x: Tensor, shape: Shape): Tensor {
  const known = shape.map((length) => (length < 0 ? sizeOf(x.shape) / -sizeOf(shape) : length));
  return op([x], () => ({
    value: backend.reshape(x, known),
    pullback: (gradient) => [backend.reshape(gradient, x.shape)],
  }));
}

export function concat(parts: Tensor[], axis: number): Tensor {
  if (parts.length === 1) return parts[0]!;
  return op(parts, () => ({
    value: backend.concat(parts, axis),
    pullback(gradient) {
      let end = 0;
      return parts.map(({ shape }) => {
        end += shape[axis]!;
        return backend.slice(gradient, axis, end - shape[axis]!, shape[axis]!);
      });
    },
  }));
}

/** The chosen rows of a matrix. */
export function gather(x: Tensor, rows: Tensor): Tensor {
  return op([x], () => ({
    value: backend.gather(x, rows),
    saved: [rows],
    pullback: (gradient) => [backend.scatterAdd(gradient, rows, x.rows)],
  }));
}

/** Keeps the axis, with length 1, as do `mean` and `max`. */
export function sum(x: Tensor, axis: number): Tensor {
  return op([x], () => ({
    value: backend.sum(x, axis),
    pullback: (gradient) => [backend.broadcast(gradient, x.shape)],
  }));
}

export function mean(x: Tensor, axis: number): Tensor {
  return op([x], () => ({
    value: backend.mean(x, axis),
    pullback: (gradient) => [backend.broadcast(backend.divide(gradient, x.shape[axis]!), x.shape)],
  }));
}

export function max(x: Tensor, axis: number): Tensor {
  return op([x], () => {
    if (backend.fused.max) return backend.fused.max(x, axis);
    const value = backend.max(x, axis);
    return {
      value,
      saved: [x, value],
      pullback(gradient) {
        const isLargest = backend.add(backend.sign(backend.subtract(x, value)), 1);
        return [backend.multiply(isLargest, backend.divide(gradient, backend.sum(isLargest, axis)))];
      },
    };
  });
}
