import type { ScanConfig } from '../../config/schema.ts';
import type { Sentence } from '../../corpus/sentence.ts';
import type { Pass } from '../../encoder/bert.ts';
import { sizeOfSentence, type Cost } from '../../encoder/cost.ts';
import type { Encoder, Frame } from '../../encoder/encoder.ts';
import { piecesOf, roomIn, type Pieces } from '../../encoder/packing.ts';
import { UserError } from '../../errors.ts';
import { firstTokensOfWords } from '../../syntax/tree.ts';
import type { Tensor } from '../../tensor/ops/index.ts';
import { readSquares } from '../../tensor/ops/squares.ts';
import { Parameters } from '../../tensor/parameters.ts';
import type { QueryInspection, ScanInspection } from '../inspection.ts';
import type { Model, Output } from '../model.ts';
import { needsTrees, withQueries, type Task } from '../task.ts';
import { scanCost } from './cost.ts';
import { adjacency, type PieceTree } from './links.ts';
import { ScanNetwork, type ScanActivations } from './network.ts';
import { ScanOutput } from './output.ts';

export class ScanModel implements Model {
  readonly parameters: Parameters = new Parameters();
  readonly #config: ScanConfig;
  readonly #task: Task;
  readonly #network: ScanNetwork;
  /** One for each type. */
  readonly #frames: Frame[];
  readonly #framing: number;

  constructor(config: ScanConfig, task: Task, encoder: Encoder) {
    this.#config = withQueries(config, task);
    this.#task = task;
    this.#network = new ScanNetwork(this.parameters, config, encoder);
    this.#frames = task.types.map((type) => encoder.tokenizer.frame(this.#config.queries[type]));
    // An overlong query is refused here, before any training.
    for (const frame of this.#frames) roomIn(frame, encoder.shape);
    this.#framing =
      this.#frames.flatMap(({ before, after }) => [...before, ...after]).length / task.types.length;
  }

  cost({ tokens }: Sentence): Cost {
    const { shape, tokenizer } = this.#network.bert;
    return scanCost(this.#config, this.#task, shape, sizeOfSentence(tokens, tokenizer), this.#framing);
  }

  forward(sentences: Sentence[], pass: Pass): Output & ScanActivations {
    const pieces = sentences.map(({ tokens }) => piecesOf(tokens, this.#network.bert.tokenizer));
    const trees = (): PieceTree[] =>
      sentences.map((sentence, index) => this.#treeOf(sentence, pieces[index]!));
    let attention: QueryInspection['attention'][] = [];
    const observe = (before: Tensor, after: Tensor): void => {
      const lengths = this.#frames.map(() => pieces[0]!.ids.length);
      const constrained = readSquares(after, lengths);
      attention = readSquares(before, lengths).map((free, query) => ({
        before: free,
        after: constrained[query]!,
      }));
    };

    const syntax = { trees, observe: pass.inspect ? observe : undefined };
    const activations = this.#network.apply(pieces, this.#frames, syntax, pass);
    const output = new ScanOutput(activations, this.#config, this.#task);
    return {
      ...activations,
      losses: () => output.losses(sentences),
      entities: () => output.entities(),
      inspection: () => ({
        model: 'scan',
        entities: output.entities()[0]!,
        pieces: pieces[0]!.ids.map((id) => this.#network.bert.tokenizer.spell(id)),
        words: pieces[0]!.words,
        syntax: needsTrees(this.#config) ? this.#syntaxView(trees()[0]!) : undefined,
        queries: output.probabilities().map((probabilities, query) => {
          const type = this.#task.types[query]!;
          const views = { attention: attention[query], encoder: activations.encoding.view(query) };
          return { type, query: this.#config.queries[type]!, ...probabilities, ...views };
        }),
      }),
    };
  }

  #treeOf(sentence: Sentence, { words }: Pieces): PieceTree {
    const { heads, tokens } = sentence;
    if (!heads)
      throw new UserError(
        `The ${this.#config.variant} variant needs a tree, and "${tokens.join(' ')}" has none.`,
      );
    // Where the tree's words span several tokens, as Chinese words do, all of them take the first one's links.
    const first = firstTokensOfWords(sentence);
    return { heads, words: words.map((token) => first[token]!) };
  }

  #syntaxView(tree: PieceTree): ScanInspection['syntax'] {
    const size = tree.words.length;
    return {
      heads: tree.heads,
      adjacency: { shape: [size, size], data: adjacency([tree], size, this.#config.adjacency) },
    };
  }
}
