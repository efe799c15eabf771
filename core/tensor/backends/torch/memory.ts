import type { Precision } from '../../backend.ts';
import { sizeOf, type Shape, type Tensor } from '../../tensor.ts';
import { rowMajor, type Libtorch } from './library.ts';

export type DeviceType = 'cpu' | 'cuda' | 'mps';

export interface TorchMemory {
  /** libtorch's code for each precision. */
  dtypes: Record<Precision, number>;
  floats: (data: Float32Array, shape: Shape, precision?: Precision) => Tensor;
  /** As int64, which scattering needs. */
  indices: (data: Int32Array) => Tensor;
  int32s: (data: Int32Array) => Tensor;
  zeros: (shape: Shape, precision?: Precision) => Tensor;
  cast: (x: Tensor, precision: Precision) => Tensor;
  read: (x: Tensor) => Float32Array;
  copy: (target: Tensor, source: Tensor) => Tensor;
}

const LAYOUT = ['int64', 'int64*', 'int64*'];

/** V8 keeps a small array inside its moving heap until something asks for the array's buffer. */
function pin(data: Float32Array | Int32Array): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** Making tensors on a device, and moving numbers to and from it. */
export function torchMemory(torch: Libtorch, deviceType: DeviceType, bf16: boolean): TorchMemory {
  const code = (name: string): number => torch.entry(`aoti_torch_${name}`)();
  const [float32, int32, int64] = [code('dtype_float32'), code('dtype_int32'), code('dtype_int64')];
  const [host, device] = [code('device_type_cpu'), code(`device_type_${deviceType}`)];
  const dtypes = { full: float32, compute: bf16 ? code('dtype_bfloat16') : float32 };

  const empty = torch.maker('aoti_torch_empty_strided', ...LAYOUT, 'int32', 'int32', 'int32');
  const pinned = torch.maker('aoti_torch_empty_strided_pinned', ...LAYOUT, 'int32', 'int32', 'int32');
  const fromBlob = torch.maker(
    'aoti_torch_create_tensor_from_blob',
    'void*',
    ...LAYOUT,
    'int64',
    'int32',
    'int32',
    'int32',
  );
  const [copy, zero, to] = [torch.function('copy_'), torch.function('zero_'), torch.function('to.dtype')];

  const allocate = (shape: Shape, dtype: number): Tensor => empty(...rowMajor(shape), dtype, device, 0);
  const borrow = (data: Float32Array | Int32Array, shape: Shape): Tensor =>
    fromBlob(pin(data), ...rowMajor(shape), 0, data instanceof Int32Array ? int32 : float32, host, 0);
  const upload = (data: Float32Array | Int32Array, shape: Shape, dtype: number): Tensor => {
    if (deviceType !== 'cuda') return copy(allocate(shape, dtype), borrow(data, shape), false);
    // Only a copy from pinned memory lets the host go on while the card is still busy.
    const staged = copy(pinned(...rowMajor(shape), dtype, host, 0), borrow(data, shape), false);
    return copy(allocate(shape, dtype), staged, true);
  };

  return {
    dtypes,
    floats: (data, shape, precision = 'compute') => upload(data, shape, dtypes[precision]),
    indices: (data) => upload(data, [data.length], int64),
    int32s: (data) => upload(data, [data.length], int32),
    zeros: (shape, precision = 'compute') => zero(allocate(shape, dtypes[precision])),
    cast: (x, precision) => (bf16 ? to(x, dtypes[precision], false, false) : x),
    read(x) {
      const data = new Float32Array(sizeOf(x.shape));
      copy(borrow(data, x.shape), x, false);
      return data;
    },
    copy: (target, source) => copy(target, source, false),
  };
}
