import type { Backend, BackendOptions } from '../../backend.ts';
import type { Tensor } from '../../tensor.ts';
import type { Card } from '../../install/cards.ts';
import { describeDevice } from '../device.ts';
import { cudaKernels, fusedKernels } from './kernels.ts';
import { Libtorch } from './library.ts';
import { torchMemory, type DeviceType } from './memory.ts';
import { TorchWeights } from './weights.ts';

/** Cards have had bf16 since Ampere. */
const BF16_CAPABILITY = 8;

export function torchBackend(
  { libraryFolder, version }: { libraryFolder: string; version: string },
  { device, precision, threads }: BackendOptions,
  card?: Card,
): Backend {
  const deviceType: DeviceType = device === 'cpu' ? 'cpu' : process.platform === 'darwin' ? 'mps' : 'cuda';
  const bf16 =
    deviceType === 'cuda' && precision === 'auto' && (card?.computeCapability ?? 0) >= BF16_CAPABILITY;
  // libtorch reads this as it loads. Beside a card, the host only copies small arrays, which threads would slow.
  process.env.OMP_NUM_THREADS = process.env.MKL_NUM_THREADS = String(deviceType === 'cpu' ? threads : 1);
  const torch = new Libtorch(libraryFolder, { cuda: deviceType === 'cuda' });
  torch.entry('aoti_torch_grad_mode_set_enabled', 'bool')(false);
  const memory = torchMemory(torch, deviceType, bf16);
  const { floats, indices, zeros, cast, read } = memory;

  const aten = (name: string): ReturnType<Libtorch['function']> => torch.function(name);
  const scalar = torch.maker('aoti_torch_scalar_to_tensor_float32', 'float');
  const operand = (value: Tensor | number): Tensor => (typeof value === 'number' ? scalar(value) : value);
  const unary = (name: string, ...rest: (number | boolean)[]): ((x: Tensor) => Tensor) => {
    const run = aten(name);
    return (x) => run(x, ...rest);
  };
  const binary = (name: string): Backend['add'] => {
    const run = aten(name);
    return (a, b) => run(a, operand(b));
  };
  // a − α·b is the one sum that the interface offers on every device.
  const difference = torch.maker('aoti_torch_aten_subtract_Tensor', 'uint64', 'uint64', 'double');
  const narrow = torch.maker('aoti_torch_aten_narrow', 'uint64', 'int64', 'int64', 'int64');
  const [negate, logSigmoid] = [aten('neg'), aten('log_sigmoid')];
  const [sum, mean, max] = [aten('sum.dim_IntList'), aten('mean.dim'), aten('amax')];
  const [mm, bmm, transpose] = [aten('mm'), aten('bmm'), aten('transpose.int')];
  const [expand, unsqueeze] = [aten('expand'), aten('unsqueeze')];
  const [select, scatterAdd, typeAs] = [aten('index_select'), aten('scatter_add_'), aten('type_as')];

  return {
    ...describeDevice({ engine: 'torch', version, device, precision: bf16 ? 'bf16' : 'fp32', threads }, card),

    floats,
    indices,
    zeros,
    cast,
    read,

    add: (a, b) => difference(a.handle, operand(b).handle, -1),
    subtract: (a, b) => difference(a.handle, operand(b).handle, 1),
    multiply: binary('mul.Tensor'),
    divide: binary('div.Tensor'),
    erf: unary('erf'),
    exp: unary('exp'),
    relu: unary('relu'),
    rsqrt: unary('rsqrt'),
    sigmoid: unary('sigmoid'),
    sign: unary('sign'),
    softplus: (x) => negate(logSigmoid(negate(x))),
    tanh: unary('tanh'),
    softmax: unary('_softmax', -1, false),
    logSoftmax: unary('_log_softmax', -1, false),
    sigmoidGradient: binary('sigmoid_backward'),
    tanhGradient: binary('tanh_backward'),

    sum: (x, axis) => sum(x, { optional: [axis] }, true),
    mean: (x, axis) => mean(x, { optional: [axis] }, true),
    max: (x, axis) => max(x, [axis], true),
    matmul: (a, b, transposeA, transposeB) =>
      (a.shape.length === 2 ? mm : bmm)(
        transposeA ? transpose(a, -1, -2) : a,
        transposeB ? transpose(b, -1, -2) : b,
      ),

    reshape: aten('reshape'),
    broadcast: (x, shape) => expand(x, shape, false),
    concat: aten('cat'),
    slice: (x, axis, start, length) => narrow(x.handle, axis, start, length),
    gather: (x, rows) => select(x, 0, rows),
    scatterAdd(x, rows, count) {
      const targets = expand(unsqueeze(rows, 1), x.shape, false);
      const total = scatterAdd(zeros([count, x.width], 'full'), 0, targets, cast(x, 'full'));
      return bf16 ? typeAs(total, x) : total;
    },

    fused: { ...fusedKernels(torch), ...(deviceType === 'cuda' && cudaKernels(torch, memory, bf16)) },
    storeWeights: (layout) => new TorchWeights(torch, memory, layout),
  };
}
