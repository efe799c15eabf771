import { filled, LayerNorm, Linear, normal } from '../tensor/layers.ts';
import {
  add,
  fold,
  gather,
  gelu,
  Groups,
  indices,
  scale,
  scope,
  selfAttention,
} from '../tensor/ops/index.ts';
import type { Dropout, Tensor } from '../tensor/ops/index.ts';
import { readSquares } from '../tensor/ops/squares.ts';
import type { Parameter, Parameters } from '../tensor/parameters.ts';
import type { FloatArray } from '../tensor/tensor.ts';
import type { Encoder, EncoderShape, Tokenizer, EncoderWindowView } from './encoder.ts';
import { pack, type EncoderInput, type PackedInputs } from './packing.ts';

const UNTRAINED = { initializer: normal(0.02), biasInitializer: filled(0) };

export interface Pass {
  dropout: Dropout;
  /** Keep what `inspection` needs. It takes a batch of one sentence. */
  inspect?: boolean;
}

export interface Encoding {
  /** [rows, width]: the windows of all inputs end to end, with no padding. */
  vectors: Tensor;
  /** The row of each piece of each input's sentence, in order. */
  pieceRows: number[];
  /** After a pass that inspects, the windows of one input with their attention. */
  view(input: number): EncoderWindowView[];
}

class Layer {
  readonly #shape: EncoderShape;
  readonly #qkv: Linear;
  readonly #attentionOutput: Linear;
  readonly #attentionNorm: LayerNorm;
  readonly #expand: Linear;
  readonly #contract: Linear;
  readonly #outputNorm: LayerNorm;

  constructor(parameters: Parameters, name: string, shape: EncoderShape) {
    const { width, feedForwardWidth, normEpsilon } = shape;
    this.#shape = shape;
    this.#qkv = new Linear(parameters, `${name}.qkv`, width, 3 * width, UNTRAINED);
    this.#attentionOutput = new Linear(parameters, `${name}.attentionOutput`, width, width, UNTRAINED);
    this.#attentionNorm = new LayerNorm(parameters, `${name}.attentionNorm`, width, normEpsilon);
    this.#expand = new Linear(parameters, `${name}.expand`, width, feedForwardWidth, UNTRAINED);
    this.#contract = new Linear(parameters, `${name}.contract`, feedForwardWidth, width, UNTRAINED);
    this.#outputNorm = new LayerNorm(parameters, `${name}.outputNorm`, width, normEpsilon);
  }

  apply(x: Tensor, attend: ReturnType<typeof selfAttention>, dropout: Dropout): Tensor {
    const { dropout: rate, attentionDropout } = this.#shape;
    const attended = this.#attentionOutput.apply(attend(this.#qkv.apply(x), dropout.at(attentionDropout)));
    const mixed = this.#attentionNorm.apply(add(x, dropout.apply(attended, rate)));
    const transformed = this.#contract.apply(gelu(this.#expand.apply(mixed)));
    return this.#outputNorm.apply(add(mixed, dropout.apply(transformed, rate)));
  }
}

/** BERT, and the families that differ from it only in their embeddings: RoBERTa, XLM-R and DistilBERT. */
export class Bert {
  readonly shape: EncoderShape;
  readonly tokenizer: Tokenizer;
  readonly #tables: [column: 'ids' | 'positions' | 'segments', table: Parameter][];
  readonly #norm: LayerNorm;
  readonly #layers: Layer[];

  constructor(parameters: Parameters, { shape, tokenizer }: Encoder) {
    this.shape = shape;
    this.tokenizer = tokenizer;
    const table = (name: string, rows: number): Parameter =>
      parameters.declare(`encoder.embeddings.${name}`, [rows, shape.width], UNTRAINED.initializer);
    this.#tables = [
      ['ids', table('words', shape.vocabularySize)],
      ['positions', table('positions', shape.positions)],
    ];
    if (shape.segments > 0) this.#tables.push(['segments', table('segments', shape.segments)]);
    this.#norm = new LayerNorm(parameters, 'encoder.embeddings.norm', shape.width, shape.normEpsilon);
    this.#layers = Array.from(
      { length: shape.layers },
      (_, index) => new Layer(parameters, `encoder.layers.${index}`, shape),
    );
  }

  /** The mean output of the last `averagedLayers` layers. */
  encode(inputs: EncoderInput[], { dropout, inspect }: Pass, averagedLayers = 1): Encoding {
    const { heads, width } = this.shape;
    const packed = pack(inputs, this.shape);
    const windows = new Groups(packed.windows.map(({ length }) => length));
    const attention: FloatArray[][] = []; // by layer, then by window
    const observe = (weights: Tensor): void => void attention.push(readSquares(weights, windows.lengths));

    const vectors = scope(() => {
      const attend = selfAttention(windows, heads, width / heads, inspect ? observe : undefined);
      const embedded = scope(() => dropout.apply(this.#embed(packed), this.shape.dropout));
      const last = fold(this.#layers, [] as Tensor[], (outputs, layer) =>
        [...outputs, layer.apply(outputs.at(-1) ?? embedded, attend, dropout)].slice(-averagedLayers),
      );
      return last.length === 1 ? last[0]! : scale(last.reduce(add), 1 / last.length);
    });

    const view = (input: number): EncoderWindowView[] =>
      packed.windows.flatMap((window, index) => {
        if (window.input !== input) return [];
        const rows = [windows.starts[index]!, windows.starts[index]! + window.length];
        return {
          pieces: packed.ids.slice(...rows).map((id) => this.tokenizer.spell(id)),
          words: packed.words.slice(...rows),
          attention: attention.map((layer) => layer[index]!),
        };
      });
    return { vectors, pieceRows: packed.pieceRows, view };
  }

  #embed(packed: PackedInputs): Tensor {
    const terms = this.#tables.map(([column, table]) => gather(table.value, indices(packed[column])));
    return this.#norm.apply(terms.reduce(add));
  }
}
