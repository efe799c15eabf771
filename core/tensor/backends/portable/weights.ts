import {
  ADAM,
  backend,
  type AdamWStep,
  type Slot,
  type WeightLayout,
  type WeightStore,
} from '../../backend.ts';
import { persistent, scope, sizeOf, type Tensor } from '../../tensor.ts';
import { clipping } from '../clipping.ts';

/** AdamW from plain ops: each step makes new tensors in place of the old. */
export class PortableWeights implements WeightStore {
  readonly #layout: WeightLayout[];
  readonly #tensors: Record<Slot, Tensor[]> = { weight: [], mean: [], variance: [] };

  constructor(layout: WeightLayout[]) {
    this.#layout = layout;
  }

  value(index: number): Tensor {
    return this.#get('weight', index);
  }

  read(slot: Slot, index: number): Float32Array {
    return backend.read(this.#get(slot, index));
  }

  write(slot: Slot, index: number, data: Float32Array): void {
    this.#set(slot, index, () => backend.floats(data, this.#layout[index]!.shape));
  }

  update(gradients: Tensor[], { count, groups, clip }: AdamWStep): Tensor {
    const { add, concat, divide, multiply, reshape, rsqrt, subtract, sum } = backend;
    const blend = (old: Tensor, latest: Tensor, beta: number): Tensor =>
      add(multiply(old, beta), multiply(latest, 1 - beta));
    const squares = gradients.map((x) => scope(() => sum(reshape(multiply(x, x), [sizeOf(x.shape)]), 0)));
    const { norm, clipped } = clipping(concat(squares, 0), clip);
    const one = backend.floats(Float32Array.of(1), [1]);

    gradients.forEach((unclipped, index) =>
      scope(() => {
        const { learningRate, weightDecay } = groups[this.#layout[index]!.group]!;
        const gradient = clipped(unclipped);
        const mean = this.#set('mean', index, () => blend(this.#get('mean', index), gradient, ADAM.beta1));
        const variance = this.#set('variance', index, () =>
          blend(this.#get('variance', index), multiply(gradient, gradient), ADAM.beta2),
        );
        const deviation = divide(one, rsqrt(divide(variance, 1 - ADAM.beta2 ** count)));
        const change = multiply(
          divide(mean, add(deviation, ADAM.epsilon)),
          learningRate / (1 - ADAM.beta1 ** count),
        );
        this.#set('weight', index, () =>
          subtract(multiply(this.value(index), 1 - learningRate * weightDecay), change),
        );
      }),
    );
    return norm;
  }

  dispose(): void {
    for (const tensors of Object.values(this.#tensors)) tensors.forEach((tensor) => tensor.release());
  }

  #get(slot: Slot, index: number): Tensor {
    return (this.#tensors[slot][index] ??= persistent(() => backend.zeros(this.#layout[index]!.shape)));
  }

  #set(slot: Slot, index: number, make: () => Tensor): Tensor {
    const tensor = persistent(make);
    this.#tensors[slot][index]?.release();
    return (this.#tensors[slot][index] = tensor);
  }
}
