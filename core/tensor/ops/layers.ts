import { backend, type Differentiable } from '../backend.ts';
import { op } from '../tape.ts';
import type { Tensor } from '../tensor.ts';

/** x·weightᵀ + bias, outside the tape. */
export function affine(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  if (backend.fused.linear) return backend.fused.linear(x, weight, bias);
  const product = backend.matmul(x, weight, false, true);
  return bias ? backend.add(product, bias) : product;
}

/** [rows, width] → [width], outside the tape. */
export function columnSums(x: Tensor): Tensor {
  return backend.reshape(backend.sum(x, 0), [x.width]);
}

/** [rows, inputs] → [rows, outputs], with a weight of [outputs, inputs]. */
export function linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  return op(bias ? [x, weight, bias] : [x, weight], () => ({
    value: affine(x, weight, bias),
    saved: [x, weight],
    pullback: (gradient) => [
      backend.matmul(gradient, weight),
      backend.matmul(gradient, x, true),
      bias && columnSums(gradient),
    ],
  }));
}

export function relu(x: Tensor): Tensor {
  return op([x], () => {
    const value = backend.relu(x);
    return {
      value,
      saved: [value],
      pullback: (gradient) => [backend.multiply(gradient, backend.sign(value))],
    };
  });
}

export function sigmoid(x: Tensor): Tensor {
  return op([x], () => {
    const value = backend.sigmoid(x);
    return { value, saved: [value], pullback: (gradient) => [backend.sigmoidGradient(gradient, value)] };
  });
}

/** The gradient of softmax's input, from its output p: p·(g − Σ g·p). */
export function softmaxGradient(gradient: Tensor, probabilities: Tensor): Tensor {
  const { multiply, subtract, sum } = backend;
  const expected = sum(multiply(gradient, probabilities), gradient.shape.length - 1);
  return multiply(probabilities, subtract(gradient, expected));
}

/** Over the last axis. */
export function softmax(x: Tensor): Tensor {
  return op([x], () => {
    const value = backend.softmax(x);
    return { value, saved: [value], pullback: (gradient) => [softmaxGradient(gradient, value)] };
  });
}

/** x·Φ(x), with the exact normal distribution function Φ. */
export function gelu(x: Tensor): Tensor {
  return op([x], () => (backend.fused.gelu ?? composedGelu)(x));
}

function composedGelu(x: Tensor): Differentiable {
  const { add, erf, exp, multiply } = backend;
  const distribution = add(multiply(erf(multiply(x, Math.SQRT1_2)), 0.5), 0.5);
  return {
    value: multiply(x, distribution),
    saved: [x, distribution],
    pullback(gradient) {
      const density = multiply(exp(multiply(multiply(x, x), -0.5)), 1 / Math.sqrt(2 * Math.PI));
      return [multiply(gradient, add(distribution, multiply(x, density)))];
    },
  };
}

/** weight·(x − mean)/√(variance + ε) + bias, for each row of a matrix. */
export function layerNorm(x: Tensor, weight: Tensor, bias: Tensor, epsilon: number): Tensor {
  return op([x, weight, bias], () =>
    (backend.fused.layerNorm ?? composedLayerNorm)(x, weight, bias, epsilon),
  );
}

function composedLayerNorm(x: Tensor, weight: Tensor, bias: Tensor, epsilon: number): Differentiable {
  const { add, mean, multiply, rsqrt, subtract } = backend;
  const centred = subtract(x, mean(x, 1));
  const inverseDeviation = rsqrt(add(mean(multiply(centred, centred), 1), epsilon));
  const normal = multiply(centred, inverseDeviation);
  return {
    value: add(multiply(normal, weight), bias),
    saved: [normal, inverseDeviation, weight],
    pullback(gradient) {
      const normalGradient = multiply(gradient, weight);
      const alongNormal = multiply(normal, mean(multiply(normalGradient, normal), 1));
      const remainder = subtract(subtract(normalGradient, mean(normalGradient, 1)), alongNormal);
      return [
        multiply(remainder, inverseDeviation),
        columnSums(multiply(gradient, normal)),
        columnSums(gradient),
      ];
    },
  };
}
