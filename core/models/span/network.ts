// Deng et al. 2023, "Local Feature Enhancement for Nested Entity Recognition Using a Convolutional Block Attention
// Module". Equation numbers are the paper's. docs/span-model.md lists the choices made where it is silent.
import type { SpanConfig } from '../../config/schema.ts';
import { Bert, type Encoding, type Pass } from '../../encoder/bert.ts';
import type { Encoder } from '../../encoder/encoder.ts';
import type { Pieces } from '../../encoder/packing.ts';
import {
  Convolution,
  LayerNorm,
  Linear,
  normal,
  PairLinear,
  uniform,
  type Pairing,
} from '../../tensor/layers.ts';
import * as ops from '../../tensor/ops/index.ts';
import {
  add,
  concat,
  gather,
  indices,
  multiply,
  reshape,
  scope,
  type Tensor,
} from '../../tensor/ops/index.ts';
import type { Parameter, Parameters } from '../../tensor/parameters.ts';
import { cellProducts } from './bilinear.ts';
import { Cells } from './cells.ts';

const CHANNEL_REDUCTION = 16;
const [FEATURE_KERNEL, SPATIAL_KERNEL] = [3, 7];

export interface Gates {
  /** [sentences, channels] */
  channel: Tensor;
  /** [cells, 1] */
  spatial: Tensor;
}

export interface SpanActivations {
  cells: Cells;
  /** [cells, classes] */
  logits: Tensor;
  gates: Gates[];
  encoding: Encoding;
}

/** Equations 1 to 3, with two biases as PyTorch has. */
class BiLstm {
  readonly #input: Parameter;
  readonly #inputBias: Parameter;
  readonly #recurrent: Parameter;
  readonly #recurrentBias: Parameter;

  constructor(parameters: Parameters, inputs: number, outputs: number) {
    const size = outputs / 2;
    this.#input = parameters.declare('lstm.input.weight', [2 * 4 * size, inputs], uniform(size));
    this.#inputBias = parameters.declare('lstm.input.bias', [2 * 4 * size], uniform(size));
    this.#recurrent = parameters.declare('lstm.recurrent.weight', [2, 4 * size, size], uniform(size));
    this.#recurrentBias = parameters.declare('lstm.recurrent.bias', [2 * 4 * size], uniform(size));
  }

  apply(x: Tensor, words: ops.Groups): Tensor {
    const gates = ops.linear(x, this.#input.value, add(this.#inputBias.value, this.#recurrentBias.value));
    return ops.bidirectionalLstm(gates, this.#recurrent.value, words);
  }
}

/** Equation 9: sᵢᵀ U tⱼ + W[sᵢ; tⱼ] + b. */
class Biaffine {
  /** [classes · tail, head] */
  readonly #bilinear: Parameter;
  readonly #linear: PairLinear;

  constructor(parameters: Parameters, width: number, classes: number) {
    const xavier = normal(Math.sqrt(2 / (width * width + classes * width)));
    this.#bilinear = parameters.declare('biaffine.bilinear', [classes * width, width], xavier);
    this.#linear = new PairLinear(parameters, 'biaffine.linear', width, classes);
  }

  apply(heads: Tensor, tails: Tensor, cells: Cells, pairs: Pairing): Tensor {
    const bilinear = cellProducts(ops.linear(heads, this.#bilinear.value), tails, cells);
    return add(bilinear, this.#linear.apply(heads, tails, pairs));
  }
}

/** How a batch's cells relate, worked out once for all blocks. */
class Grid {
  readonly near: Tensor;
  readonly wide: Tensor;
  readonly sentences: ops.Membership;
  readonly max: (x: Tensor) => Tensor;

  constructor(cells: Cells) {
    this.near = cells.neighbours(FEATURE_KERNEL);
    this.wide = cells.neighbours(SPATIAL_KERNEL);
    this.sentences = ops.membership(cells.bySentence);
    this.max = ops.groupMax(cells.bySentence);
  }
}

/** Equations 10 to 14, within a residual connection and a norm. */
class ConvolutionBlock {
  readonly #features: Convolution;
  readonly #squeeze: Linear;
  readonly #excite: Linear;
  readonly #spatial: Convolution;
  readonly #norm: LayerNorm;

  constructor(parameters: Parameters, name: string, channels: number) {
    const hidden = Math.max(1, Math.floor(channels / CHANNEL_REDUCTION));
    const features = { inputs: channels, outputs: channels, size: FEATURE_KERNEL, bias: true };
    const spatial = { inputs: 2, outputs: 1, size: SPATIAL_KERNEL, bias: false };
    this.#features = new Convolution(parameters, `${name}.features`, features);
    this.#squeeze = new Linear(parameters, `${name}.squeeze`, channels, hidden, { bias: false });
    this.#excite = new Linear(parameters, `${name}.excite`, hidden, channels, { bias: false });
    this.#spatial = new Convolution(parameters, `${name}.spatial`, spatial);
    this.#norm = new LayerNorm(parameters, `${name}.norm`, channels);
  }

  apply(x: Tensor, grid: Grid): Gates & { output: Tensor } {
    const features = ops.gelu(this.#features.apply(x, grid.near)); // [cells, channels]
    const channel = this.#channelGate(features, grid);
    const refined = multiply(features, grid.sentences.spread(channel));
    const summary = concat([ops.mean(refined, 1), ops.max(refined, 1)], 1); // [cells, 2]
    const spatial = ops.sigmoid(this.#spatial.apply(summary, grid.wide));
    return { output: this.#norm.apply(add(x, multiply(refined, spatial))), channel, spatial };
  }

  #channelGate(features: Tensor, grid: Grid): Tensor {
    const pooled = concat([grid.sentences.mean(features), grid.max(features)], 0); // [2 · sentences, channels]
    const scores = this.#excite.apply(ops.relu(this.#squeeze.apply(pooled)));
    return ops.sigmoid(reshape(ops.sum(reshape(scores, [2, -1]), 0), [-1, features.width]));
  }
}

/** Section 3.3: a grid of word pairs, refined by convolution blocks, and read out as logits. */
class LocalFeatures {
  readonly #grid: PairLinear;
  readonly #blocks: ConvolutionBlock[];
  readonly #output: Linear;

  constructor(parameters: Parameters, inputs: number, classes: number, { blocks, channels }: SpanConfig) {
    this.#grid = new PairLinear(parameters, 'grid', inputs, channels);
    this.#blocks = Array.from(
      { length: blocks },
      (_, n) => new ConvolutionBlock(parameters, `blocks.${n}`, channels),
    );
    this.#output = new Linear(parameters, 'gridOutput', channels, classes);
  }

  apply(
    words: Tensor,
    cells: Cells,
    pairs: Pairing,
    drop: (x: Tensor) => Tensor,
  ): { logits: Tensor; gates: Gates[] } {
    const grid = new Grid(cells);
    let x = this.#grid.apply(words, words, pairs); // [cells, channels]
    const gates = this.#blocks.map((block) => {
      const { output, ...blockGates } = scope(() => block.apply(x, grid));
      x = output;
      return blockGates;
    });
    return { logits: this.#output.apply(drop(x)), gates };
  }
}

export class SpanNetwork {
  readonly bert: Bert;
  readonly #config: SpanConfig;
  readonly #context: BiLstm;
  readonly #head: Linear;
  readonly #tail: Linear;
  readonly #biaffine: Biaffine;
  readonly #local?: LocalFeatures;

  constructor(parameters: Parameters, config: SpanConfig, encoder: Encoder, classes: number) {
    const { lstmSize, biaffineSize, variant, blocks } = config;
    this.#config = config;
    this.bert = new Bert(parameters, encoder);
    this.#context = new BiLstm(parameters, encoder.shape.width, lstmSize);
    this.#head = new Linear(parameters, 'head', lstmSize, biaffineSize);
    this.#tail = new Linear(parameters, 'tail', lstmSize, biaffineSize);
    this.#biaffine = new Biaffine(parameters, biaffineSize, classes);
    if (variant === 'CBAM-RoPE-BAM' && blocks > 0)
      this.#local = new LocalFeatures(parameters, encoder.shape.width, classes, config);
  }

  apply(sentences: Pieces[], maxSpanWidth: number, pass: Pass): SpanActivations {
    const { variant, encoderLayers, biaffineSize, wordDropout, outputDropout } = this.#config;
    const drop = (x: Tensor): Tensor => pass.dropout.apply(x, outputDropout);

    const frame = this.bert.tokenizer.frame();
    const inputs = sentences.map((pieces) => ({ frame, pieces }));
    const encoding = this.bert.encode(inputs, pass, encoderLayers);
    const words = pass.dropout.apply(maxOverPieces(encoding, sentences), wordDropout); // [words, encoder]

    const cells = new Cells(new ops.Groups(sentences.map(({ counts }) => counts.length)), maxSpanWidth);
    const firstWords = indices(cells.byFirstWord.map((word) => word));
    const lastWords = indices(cells.byFirstWord.map((word, extent) => word + extent));
    const pairs: Pairing = { left: (x) => gather(x, firstWords), right: (x) => gather(x, lastWords) };

    // Equations 4 to 7.
    const context = this.#context.apply(words, cells.words); // [words, lstm]
    const position = variant === 'BAM' ? (x: Tensor) => x : ops.rotary(cells.words, biaffineSize);
    const heads = position(drop(this.#head.apply(context))); // [words, biaffine]
    const tails = position(drop(this.#tail.apply(context)));

    // Equation 15.
    const scores = this.#biaffine.apply(heads, tails, cells, pairs); // [cells, classes]
    const local = this.#local?.apply(words, cells, pairs, drop);
    return { cells, logits: local ? add(scores, local.logits) : scores, gates: local?.gates ?? [], encoding };
  }
}

function maxOverPieces({ vectors, pieceRows }: Encoding, sentences: Pieces[]): Tensor {
  const words = new ops.Groups(sentences.flatMap(({ counts }) => counts));
  return scope(() => ops.groupMax(words)(gather(vectors, indices(pieceRows))));
}
