import type { SpanConfig } from '../../config/schema.ts';
import type { ScoredEntity, Sentence, Span } from '../../corpus/sentence.ts';
import type { Pass } from '../../encoder/bert.ts';
import { sizeOfSentence, type Cost } from '../../encoder/cost.ts';
import type { Encoder } from '../../encoder/encoder.ts';
import { piecesOf } from '../../encoder/packing.ts';
import { crossEntropy, probabilities, read, type Link, type Tensor } from '../../tensor/ops/index.ts';
import { Parameters } from '../../tensor/parameters.ts';
import type { FloatArray } from '../../tensor/tensor.ts';
import type { SpanInspection } from '../inspection.ts';
import type { Model, Output } from '../model.ts';
import { targetsOf, type Task } from '../task.ts';
import { spanCost } from './cost.ts';
import { Labels } from './labels.ts';
import { SpanNetwork, type SpanActivations } from './network.ts';

export class SpanModel implements Model {
  readonly parameters: Parameters = new Parameters();
  readonly #config: SpanConfig;
  readonly #task: Task;
  readonly #labels: Labels;
  readonly #link: Link;
  readonly #network: SpanNetwork;

  constructor(config: SpanConfig, task: Task, encoder: Encoder) {
    this.#config = config;
    this.#task = task;
    this.#labels = new Labels(config, task);
    this.#link = config.multiLabel ? 'sigmoid' : 'softmax';
    this.#network = new SpanNetwork(this.parameters, config, encoder, this.#labels.classes);
  }

  cost({ tokens }: Sentence): Cost {
    const { shape, tokenizer } = this.#network.bert;
    return spanCost(this.#config, this.#task, shape, sizeOfSentence(tokens, tokenizer));
  }

  forward(sentences: Sentence[], pass: Pass): Output & SpanActivations {
    const pieces = sentences.map(({ tokens }) => piecesOf(tokens, this.#network.bert.tokenizer));
    const activations = this.#network.apply(pieces, this.#task.maxSpanWidth, pass);
    return {
      ...activations,
      losses: () => ({ loss: this.#loss(sentences, activations) }),
      entities: () => this.#entities(activations),
      inspection: () => this.#inspection(activations),
    };
  }

  /** Equation 17, as a mean over the cells that exist. */
  #loss(sentences: Sentence[], { cells, logits }: SpanActivations): Tensor {
    const targets = sentences.map((sentence) => targetsOf(sentence, this.#task, !this.#config.multiLabel));
    return crossEntropy(logits, this.#link, this.#labels.encode(targets, cells), cells.bySentence.shares());
  }

  #entities({ cells, logits }: SpanActivations): ScoredEntity[][] {
    const table = probabilities(logits, this.#link);
    return cells.words.lengths.map((_, sentence) => this.#labels.decode(table, cells, sentence));
  }

  #inspection(activations: SpanActivations): SpanInspection {
    const { cells, logits, gates, encoding } = activations;
    const { classes, firstType } = this.#labels;
    const spans: Span[] = [];
    cells.forEachIn(0, (start, end) => spans.push({ start, end }));
    const vector = (x: Tensor): FloatArray => ({ shape: [x.rows * x.width], data: read(x) });
    return {
      model: 'span',
      entities: this.#entities(activations)[0]!,
      types: this.#task.types,
      cells: spans,
      probabilities: {
        shape: [cells.count, this.#task.types.length],
        data: probabilities(logits, this.#link).filter((_, place) => place % classes >= firstType),
      },
      gates: gates.map(({ channel, spatial }) => ({ channel: vector(channel), spatial: vector(spatial) })),
      encoder: encoding.view(0),
    };
  }
}
