import { backend, type Differentiable } from './backend.ts';
import { scope, type Tensor } from './tensor.ts';

interface Entry extends Required<Differentiable> {
  inputs: Tensor[];
}

let tape: Entry[] | undefined;

/** Computes an op and, within `gradientsOf`, notes how to go back through it. */
export function op(inputs: Tensor[], compute: () => Differentiable): Tensor {
  return scope(() => {
    const { value, saved = [], pullback } = compute();
    if (tape && inputs.some((input) => input.tracked)) {
      value.tracked = true;
      for (const tensor of saved) tensor.retain();
      tape.push({ inputs, value, saved, pullback });
    }
    return value;
  });
}

/** The gradient of `scale` × the one number that `loss` computes, for each source. */
export function gradientsOf(sources: Tensor[], loss: () => Tensor, scale = 1): Tensor[] {
  const entries: Entry[] = [];
  const gradients = new Map<Tensor, Tensor>();
  const accumulate = (tensor: Tensor, gradient: Tensor): void => {
    const earlier = gradients.get(tensor);
    gradients.set(tensor, (earlier ? backend.add(earlier, gradient) : gradient).retain());
    earlier?.release();
  };
  const stepBack = ({ inputs, value, pullback }: Entry): void => {
    const gradient = gradients.get(value);
    if (!gradient) return;
    const inputGradients = pullback(gradient);
    inputs.forEach((input, index) => input.tracked && accumulate(input, inputGradients[index]!));
    gradients.delete(value);
    gradient.release();
  };
  const forget = (entry: Entry): void => entry.saved.forEach((tensor) => tensor.release());

  try {
    for (const source of sources) source.tracked = true;
    tape = entries;
    const output = loss();
    tape = undefined;
    // Made from the loss, the seed has its precision and needs no upload.
    accumulate(output, backend.add(backend.multiply(output, 0), scale));
    while (entries.length > 0) {
      scope(() => stepBack(entries.at(-1)!));
      forget(entries.pop()!);
    }
    // Returning them from a scope hands them to the caller's.
    return scope(() => sources.map((source) => gradients.get(source) ?? backend.zeros(source.shape)));
  } finally {
    tape = undefined;
    entries.forEach(forget);
    for (const gradient of gradients.values()) gradient.release();
  }
}
