// What reads the sentence after the encoder: section 3.4's attention, and the graph networks of section 4.4.2.
import type { ScanConfig } from '../../config/schema.ts';
import { Linear, uniform } from '../../tensor/layers.ts';
import * as ops from '../../tensor/ops/index.ts';
import {
  add,
  concat,
  constant,
  matmul,
  relu,
  reshape,
  softmax,
  type Tensor,
} from '../../tensor/ops/index.ts';
import type { Parameter, Parameters } from '../../tensor/parameters.ts';
import { adjacency, normalizeRows, type PieceTree, type Relation } from './links.ts';

/** A batch of readings: each sentence once for every query, sentence by sentence. */
export interface Readings {
  /** The sentence's own pieces, in each reading. */
  pieces: ops.Groups;
  queries: number;
  /** One for each sentence. Only variants that use syntax ask. */
  trees(): PieceTree[];
  /** Is shown attention weights, [readings, heads, longest, longest], before and after the constraint. */
  observe?: (before: Tensor, after: Tensor) => void;
}

/** [pieces, width] → [pieces, width] */
export interface Channel {
  apply(x: Tensor, readings: Readings): Tensor;
}

/** Equation 1: QKᵀ/√d, as [readings, heads, longest, longest]. */
class AttentionScores {
  readonly #query: Linear;
  readonly #key: Linear;
  readonly #heads: number;

  constructor(parameters: Parameters, name: string, width: number, heads: number) {
    this.#query = new Linear(parameters, `${name}.query`, width, width);
    this.#key = new Linear(parameters, `${name}.key`, width, width);
    this.#heads = heads;
  }

  apply(x: Tensor, layout: ops.HeadLayout): Tensor {
    const query = layout.split(ops.scale(this.#query.apply(x), (x.width / this.#heads) ** -0.5));
    const scores = matmul(query, layout.split(this.#key.apply(x)), { transposeB: true });
    return reshape(scores, [-1, this.#heads, scores.width, scores.width]);
  }
}

/** [readings, heads, longest, longest] → [readings · heads, longest, longest] */
function stacked(weights: Tensor): Tensor {
  return reshape(weights, [-1, weights.width, weights.width]);
}

export type Constraint = 'none' | 'soft' | 'hard';

/** Equations 1 to 7. */
export class ConstrainedAttention implements Channel {
  readonly #config: ScanConfig;
  readonly #constraint: Constraint;
  readonly #scores: AttentionScores;
  readonly #value: Linear;

  constructor(parameters: Parameters, width: number, config: ScanConfig, constraint: Constraint) {
    this.#config = config;
    this.#constraint = constraint;
    this.#scores = new AttentionScores(parameters, 'attention', width, config.heads);
    this.#value = new Linear(parameters, 'attention.value', width, width);
  }

  apply(x: Tensor, readings: Readings): Tensor {
    const layout = ops.headLayout(readings.pieces, this.#config.heads);
    const padding = ops.paddingMask(readings.pieces);
    const scores = this.#scores.apply(x, layout);
    const weights = softmax(add(this.#constrain(scores, readings), padding));
    readings.observe?.(softmax(add(scores, padding)), weights);
    return layout.merge(matmul(stacked(weights), layout.split(this.#value.apply(x))));
  }

  #constrain(scores: Tensor, readings: Readings): Tensor {
    if (this.#constraint === 'none') return scores;
    const [trees, longest] = [readings.trees(), scores.width];
    const links = adjacency(trees, longest, this.#config.adjacency);
    // All the heads of all a sentence's readings share its one matrix.
    const combine = (combination: typeof add, matrices: Float32Array): Tensor => {
      const bySentence = reshape(scores, [trees.length, -1, longest * longest]);
      return reshape(
        combination(bySentence, constant(matrices, [trees.length, 1, longest * longest])),
        scores.shape,
      );
    };
    if (this.#constraint === 'soft') return combine(add, links);
    if (this.#config.pruning === 'multiply') return combine(ops.multiply, links);
    for (let place = 0; place < links.length; place++) links[place] = links[place] ? 0 : ops.EXCLUDED;
    return combine(add, links);
  }
}

const GCN_DIRECTIONS: Relation[] = ['children', 'head'];
const GCN_LAYERS = 2;

/** Each layer is [ReLU(A_children H W); ReLU(A_head H W′)]. */
export class BidirectionalGcn implements Channel {
  readonly #layers: Linear[][];

  constructor(parameters: Parameters, width: number) {
    this.#layers = Array.from({ length: GCN_LAYERS }, (_, layer) =>
      GCN_DIRECTIONS.map(
        (direction) => new Linear(parameters, `bigcn.${layer}.${direction}`, width, width / 2),
      ),
    );
  }

  apply(x: Tensor, readings: Readings): Tensor {
    const { count, longest } = readings.pieces;
    const layout = ops.headLayout(readings.pieces, 1);
    const trees = readings.trees().flatMap((tree) => Array.from({ length: readings.queries }, () => tree));
    const links = GCN_DIRECTIONS.map((direction) =>
      constant(normalizeRows(adjacency(trees, longest, direction), longest), [count, longest, longest]),
    );
    return this.#layers.reduce((input, maps) => {
      const spread = (map: Linear, direction: number): Tensor =>
        layout.merge(matmul(links[direction]!, layout.split(map.apply(input))));
      return relu(concat(maps.map(spread), 1));
    }, x);
  }
}

/** Each head's attention is a soft adjacency, under which two densely connected sub-layers run. */
export class AttentionGuidedGcn implements Channel {
  readonly #heads: number;
  readonly #scores: AttentionScores;
  readonly #first: Linear;
  readonly #second: Linear;
  /** For each head, the second sub-layer's weight on the first one's output. */
  readonly #dense: Parameter;
  readonly #join: Linear;

  constructor(parameters: Parameters, width: number, heads: number) {
    const subWidth = width / (2 * heads);
    const initializer = uniform(width + subWidth);
    this.#heads = heads;
    this.#scores = new AttentionScores(parameters, 'aggcn', width, heads);
    this.#first = new Linear(parameters, 'aggcn.first', width, heads * subWidth);
    this.#second = new Linear(parameters, 'aggcn.second', width, heads * subWidth, { initializer });
    this.#dense = parameters.declare('aggcn.dense', [heads, subWidth, subWidth], initializer);
    this.#join = new Linear(parameters, 'aggcn.join', width, width);
  }

  apply(x: Tensor, { pieces }: Readings): Tensor {
    const layout = ops.headLayout(pieces, this.#heads);
    const links = stacked(softmax(add(this.#scores.apply(x, layout), ops.paddingMask(pieces))));
    const first = relu(matmul(links, layout.split(this.#first.apply(x)))); // [readings · heads, longest, sub-width]

    const headOfMatrix = ops.indices(
      Int32Array.from({ length: first.rows }, (_, matrix) => matrix % this.#heads),
    );
    const dense = ops.gather(reshape(this.#dense.value, [this.#heads, -1]), headOfMatrix);
    const carried = matmul(first, reshape(dense, [-1, first.width, first.width]), { transposeB: true });
    const second = relu(matmul(links, add(layout.split(this.#second.apply(x)), carried)));
    return this.#join.apply(layout.merge(concat([first, second], 2)));
  }
}
