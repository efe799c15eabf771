// "Named Entity Recognition Networks Based on Syntactically Constrained Attention", Applied Sciences 13(6), 2023.
// Equation numbers are the paper's. docs/scan-net.md lists the choices made where it is silent.
import type { ScanConfig } from '../../config/schema.ts';
import { Bert, type Encoding, type Pass } from '../../encoder/bert.ts';
import type { Encoder, Frame } from '../../encoder/encoder.ts';
import type { Pieces } from '../../encoder/packing.ts';
import { UserError } from '../../errors.ts';
import { LayerNorm, Linear, PairLinear } from '../../tensor/layers.ts';
import { add, concat, gather, gelu, Groups, indices, scale, scope } from '../../tensor/ops/index.ts';
import type { Dropout, Tensor } from '../../tensor/ops/index.ts';
import type { Parameters } from '../../tensor/parameters.ts';
import { AttentionGuidedGcn, BidirectionalGcn, ConstrainedAttention } from './channels.ts';
import type { Channel, Constraint, Readings } from './channels.ts';

type ChannelName = 'bigcn' | 'aggcn' | Constraint;

/** Table 5, then Figure 4. `none` is attention with no constraint. */
const CHANNELS: Record<ScanConfig['variant'], ChannelName[]> = {
  baseline: [],
  attention: ['none'],
  soft: ['soft'],
  hard: ['hard'],
  bigcn: ['bigcn'],
  aggcn: ['aggcn'],
  bagcn: ['bigcn', 'aggcn'],
  baagcn: ['bigcn', 'aggcn', 'hard'],
};

export interface ScanActivations {
  /** The sentence's words, in each reading. They number the rows of `start` and `end`. */
  words: Groups;
  /** Logits, [words, 1]. */
  start: Tensor;
  end: Tensor;
  /** Logits, [pairs, 1], that word `firsts[n]` and word `lasts[n]` bound one entity. */
  match(firsts: number[], lasts: number[]): Tensor;
  encoding: Encoding;
}

function buildChannel(parameters: Parameters, name: ChannelName, width: number, config: ScanConfig): Channel {
  if (name === 'bigcn') return new BidirectionalGcn(parameters, width);
  const parts = name === 'aggcn' ? 2 * config.heads : config.heads;
  if (width % parts !== 0)
    throw new UserError(
      `model.heads is ${config.heads}, but the encoder's width of ${width} does not split in ${parts}.`,
    );
  if (name === 'aggcn') return new AttentionGuidedGcn(parameters, width, config.heads);
  return new ConstrainedAttention(parameters, width, config, name);
}

/** Equations 8 to 10: H̃ = αH + (1 − α)·LN(σ(feed-forward(H_SC))). */
class Aggregation {
  readonly #config: ScanConfig;
  readonly #channels: Channel[];
  readonly #feedForward: Linear;
  readonly #norm: LayerNorm;

  constructor(parameters: Parameters, width: number, config: ScanConfig) {
    this.#config = config;
    this.#channels = CHANNELS[config.variant].map((name) => buildChannel(parameters, name, width, config));
    this.#feedForward = new Linear(
      parameters,
      'aggregation.feedForward',
      this.#channels.length * width,
      width,
    );
    this.#norm = new LayerNorm(parameters, 'aggregation.norm', width);
  }

  apply(x: Tensor, readings: Readings, dropout: Dropout): Tensor {
    const { alpha, dropout: rate } = this.#config;
    const views = this.#channels.map((channel) => scope(() => channel.apply(x, readings)));
    const constrained = this.#norm.apply(
      gelu(this.#feedForward.apply(dropout.apply(concat(views, 1), rate))),
    );
    return add(scale(x, alpha), scale(constrained, 1 - alpha));
  }
}

/** Equation 13, or BERT-MRC's two layers in its place. Only the pairs that are asked for are scored. */
class Matcher {
  readonly #rate: number;
  readonly #pair: PairLinear;
  readonly #output?: Linear;

  constructor(parameters: Parameters, width: number, { match, dropout }: ScanConfig) {
    this.#rate = dropout;
    this.#pair = new PairLinear(parameters, 'match.pair', width, match === 'mlp' ? 2 * width : 1);
    if (match === 'mlp') this.#output = new Linear(parameters, 'match.output', 2 * width, 1);
  }

  apply(x: Tensor, leftRows: number[], rightRows: number[], dropout: Dropout): Tensor {
    const [left, right] = [distinctRows(x, leftRows), distinctRows(x, rightRows)];
    const pairs = this.#pair.apply(left.vectors, right.vectors, { left: left.repeat, right: right.repeat });
    return this.#output ? this.#output.apply(dropout.apply(gelu(pairs), this.#rate)) : pairs;
  }
}

/** Each of the rows once, and the way back to the list as it was given. */
function distinctRows(x: Tensor, rows: number[]): { vectors: Tensor; repeat: (y: Tensor) => Tensor } {
  const distinct = [...new Set(rows)];
  const places = new Map(distinct.map((row, place) => [row, place]));
  return {
    vectors: gather(x, indices(distinct)),
    repeat: (y) => gather(y, indices(rows.map((row) => places.get(row)!))),
  };
}

export class ScanNetwork {
  readonly bert: Bert;
  readonly #aggregation?: Aggregation;
  readonly #start: Linear;
  readonly #end: Linear;
  readonly #matcher: Matcher;

  constructor(parameters: Parameters, config: ScanConfig, encoder: Encoder) {
    const { width } = encoder.shape;
    this.bert = new Bert(parameters, encoder);
    if (config.variant !== 'baseline') this.#aggregation = new Aggregation(parameters, width, config);
    this.#start = new Linear(parameters, 'start', width, 1);
    this.#end = new Linear(parameters, 'end', width, 1);
    this.#matcher = new Matcher(parameters, width, config);
  }

  apply(
    sentences: Pieces[],
    frames: Frame[],
    syntax: Pick<Readings, 'trees' | 'observe'>,
    pass: Pass,
  ): ScanActivations {
    // Section 3.3: [CLS] query [SEP] sentence [SEP], once for each type.
    const inputs = sentences.flatMap((pieces) => frames.map((frame) => ({ frame, pieces })));
    const encoding = this.bert.encode(inputs, pass);
    const encoded = gather(encoding.vectors, indices(encoding.pieceRows)); // [pieces, width], without the queries

    const pieces = new Groups(inputs.map((input) => input.pieces.ids.length));
    const readings = { ...syntax, pieces, queries: frames.length };
    const x = scope(() => this.#aggregation?.apply(encoded, readings, pass.dropout) ?? encoded);

    // Equations 11 and 12, on the first and the last piece of each word.
    const { starts: firstPieces, lengths } = new Groups(inputs.flatMap((input) => input.pieces.counts));
    const lastPieces = firstPieces.map((first, word) => first + lengths[word]! - 1);
    return {
      words: new Groups(inputs.map((input) => input.pieces.counts.length)),
      start: gather(this.#start.apply(x), indices(firstPieces)),
      end: gather(this.#end.apply(x), indices(lastPieces)),
      match: (firsts, lasts) =>
        this.#matcher.apply(
          x,
          firsts.map((word) => firstPieces[word]!),
          lasts.map((word) => lastPieces[word]!),
          pass.dropout,
        ),
      encoding,
    };
  }
}
