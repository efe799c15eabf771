import { backend } from '../backend.ts';
import { op } from '../tape.ts';
import { scope, sizeOf, type Tensor } from '../tensor.ts';

/** How a row of logits is read: as one choice among its columns, or as a yes or no for each. */
export type Link = 'softmax' | 'sigmoid';

export function probabilities(logits: Tensor, link: Link): Float32Array {
  return scope(() => backend.read(backend[link](backend.cast(logits, 'full'))));
}

/**
 * Σ weight·(cross-entropy of a row against its targets), as [1], in fp32.
 * With either link, the gradient of a logit is weight·(probability − target).
 */
export function crossEntropy(
  logits: Tensor,
  link: Link,
  targets: Float32Array,
  weights: Float32Array,
): Tensor {
  return op([logits], () => {
    const { cast, floats, logSoftmax, multiply, reshape, softplus, subtract, sum } = backend;
    const scores = cast(logits, 'full');
    const target = floats(targets, logits.shape, 'full');
    const weight = floats(weights, [logits.rows, 1], 'full');
    const terms =
      link === 'softmax'
        ? multiply(multiply(logSoftmax(scores), target), -1)
        : subtract(softplus(scores), multiply(scores, target));
    return {
      value: sum(reshape(multiply(terms, weight), [sizeOf(logits.shape)]), 0),
      saved: [scores, target, weight],
      pullback: (gradient) => [
        cast(multiply(subtract(backend[link](scores), target), multiply(weight, gradient)), 'compute'),
      ],
    };
  });
}
