import type { Backend } from '../../backend.ts';
import { sizeOf, type Shape, type Tensor } from '../../tensor.ts';
import { rowMajorStrides, type Libtorch } from './library.ts';

export interface TorchViews extends Pick<Backend, 'reshape' | 'slice' | 'broadcast'> {
  /** Swaps the last two axes. */
  transposed: (x: Tensor) => Tensor;
}

/** Views make up a third of a step's calls. Setting their strides directly costs a fraction of a dispatched op. */
export function torchViews(torch: Libtorch): TorchViews {
  const reinterpret = torch.maker(
    'aoti_torch__reinterpret_tensor',
    'uint64',
    'int64',
    'int64*',
    'int64*',
    'int64',
  );
  const [isContiguous, strideOf] = [torch.getter('is_contiguous'), torch.getter('get_stride', 'int64')];
  const copyingReshape = torch.function('reshape');

  const view = (x: Tensor, shape: Shape, strides: Shape, offset = 0): Tensor =>
    reinterpret(shape, x.handle, shape.length, shape, strides, offset);
  const stridesOf = (x: Tensor): number[] =>
    isContiguous(x) ? rowMajorStrides(x.shape) : x.shape.map((_, axis) => strideOf(x, axis));
  const swapLast = (values: Shape): Shape => [...values.slice(0, -2), values.at(-1)!, values.at(-2)!];

  return {
    reshape(x, shape) {
      // A raw view is not checked against the memory behind it, so a wrong size takes the path that refuses it.
      const fits = sizeOf(shape) === sizeOf(x.shape);
      return fits && isContiguous(x) ? view(x, shape, rowMajorStrides(shape)) : copyingReshape(x, shape);
    },
    slice(x, axis, start, length) {
      if (start + length > x.shape[axis]!)
        throw new RangeError(`A slice runs past the end of [${x.shape.join()}].`);
      const strides = stridesOf(x);
      return view(x, x.shape.with(axis, length), strides, start * strides[axis]!);
    },
    broadcast(x, shape) {
      const strides = stridesOf(x).map((stride, axis) => (x.shape[axis] === shape[axis] ? stride : 0));
      return view(x, shape, strides);
    },
    transposed: (x) => view(x, swapLast(x.shape), swapLast(stridesOf(x))),
  };
}
