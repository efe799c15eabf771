import type { ScanConfig } from '../../config/schema.ts';
import type { ScoredEntity, Sentence, Span } from '../../corpus/sentence.ts';
import { add, concat, constant, crossEntropy, Groups, probabilities, scale } from '../../tensor/ops/index.ts';
import type { Tensor } from '../../tensor/ops/index.ts';
import type { QueryInspection } from '../inspection.ts';
import type { Losses } from '../model.ts';
import { targetsOf, type Task } from '../task.ts';
import { settle, spanKey, spansBetween, trainingCandidates, type Boundaries } from './candidates.ts';
import type { ScanActivations } from './network.ts';

/** Turns the logits of a batch into losses and entities. Lists of lists here have one list for each reading. */
export class ScanOutput {
  readonly #activations: ScanActivations;
  readonly #config: ScanConfig;
  readonly #task: Task;
  /** For each reading, the probability of each word. */
  readonly #start: Float32Array[];
  readonly #end: Float32Array[];

  constructor(activations: ScanActivations, config: ScanConfig, task: Task) {
    this.#activations = activations;
    this.#config = config;
    this.#task = task;
    // The candidates depend on these, so this is the one read-back that a training step needs.
    const { words, start, end } = activations;
    const both = probabilities(concat([start, end], 0), 'sigmoid');
    this.#start = words.split(both);
    this.#end = words.split(both.subarray(words.rows));
  }

  /** Equations 14 to 17. Each term is a mean within a sentence, over all its readings. */
  losses(sentences: Sentence[]): Losses {
    const { words, start, end } = this.#activations;
    const gold = sentences.flatMap((sentence) => {
      const targets = targetsOf(sentence, this.#task);
      return this.#task.types.map((type) => targets.filter((target) => target.type === type));
    });
    const wordShares = this.#sentenceShares(words.lengths);
    const boundaryLoss = (logits: Tensor, wordOf: (span: Span) => number): Tensor => {
      const targets = new Float32Array(words.rows);
      gold.forEach((spans, reading) =>
        spans.forEach((span) => (targets[words.starts[reading]! + wordOf(span)] = 1)),
      );
      return crossEntropy(logits, 'sigmoid', targets, wordShares);
    };
    const startLoss = boundaryLoss(start, (span) => span.start);
    const endLoss = boundaryLoss(end, (span) => span.end - 1);
    const matchLoss = this.#matchLoss(gold);
    return {
      loss: add(add(startLoss, endLoss), scale(matchLoss, this.#config.eta)),
      startLoss,
      endLoss,
      matchLoss,
    };
  }

  /** An entity's score is the product of its start, end and match probabilities. */
  entities(): ScoredEntity[][] {
    const { types, maxSpanWidth, decoding } = this.#task;
    const candidates = this.#start.map((_, reading) => spansBetween(this.#predicted(reading), maxSpanWidth));
    const found = this.#matches(candidates).map((matches, reading) =>
      matches
        .filter(({ probability }) => probability > this.#config.matchThreshold)
        .map(({ start, end, probability }) => ({
          start,
          end,
          type: types[reading % types.length]!,
          score: this.#start[reading]![start]! * this.#end[reading]![end - 1]! * probability,
        })),
    );
    return this.#bySentence(found).map((readings) => settle(readings.flat(), decoding));
  }

  /** For each reading, the probabilities of every word and of every span, candidate or not. */
  probabilities(): Pick<QueryInspection, 'start' | 'end' | 'matches'>[] {
    const everySpan = this.#start.map((start) => {
      const words = [...start.keys()];
      return spansBetween({ firsts: words, lasts: words }, this.#task.maxSpanWidth);
    });
    return this.#matches(everySpan).map((matches, reading) => ({
      start: [...this.#start[reading]!],
      end: [...this.#end[reading]!],
      matches,
    }));
  }

  #predicted(reading: number): Boundaries {
    const above = (values: Float32Array, threshold: number): number[] =>
      [...values.keys()].filter((word) => values[word]! > threshold);
    return {
      firsts: above(this.#start[reading]!, this.#config.startThreshold),
      lasts: above(this.#end[reading]!, this.#config.endThreshold),
    };
  }

  #matchLoss(gold: Span[][]): Tensor {
    const { maxSpanWidth } = this.#task;
    const candidates = gold.map((spans, reading) =>
      trainingCandidates(this.#predicted(reading), spans, maxSpanWidth),
    );
    const logits = this.#matchLogits(candidates);
    if (!logits) return constant(Float32Array.of(0), [1], 'full');
    const targets = candidates.flatMap((spans, reading) => {
      const wanted = new Set(gold[reading]!.map(spanKey));
      return spans.map((span) => Number(wanted.has(spanKey(span))));
    });
    const shares = this.#sentenceShares(candidates.map(({ length }) => length));
    return crossEntropy(logits, 'sigmoid', Float32Array.from(targets), shares);
  }

  #matches(candidates: Span[][]): QueryInspection['matches'][] {
    const logits = this.#matchLogits(candidates);
    const values = logits ? probabilities(logits, 'sigmoid') : [];
    let next = 0;
    return candidates.map((spans) =>
      spans.map(({ start, end }) => ({ start, end, probability: values[next++]! })),
    );
  }

  /** Undefined when there is no candidate at all. */
  #matchLogits(candidates: Span[][]): Tensor | undefined {
    const { words, match } = this.#activations;
    const rows = (wordOf: (span: Span) => number): number[] =>
      candidates.flatMap((spans, reading) => spans.map((span) => words.starts[reading]! + wordOf(span)));
    const [firsts, lasts] = [rows((span) => span.start), rows((span) => span.end - 1)];
    return firsts.length > 0 ? match(firsts, lasts) : undefined;
  }

  /** From how many rows each reading has, weights that average over each sentence's rows. */
  #sentenceShares(counts: readonly number[]): Float32Array {
    return new Groups(this.#bySentence(counts).map((readings) => readings.reduce((a, b) => a + b))).shares();
  }

  #bySentence<Item>(readings: readonly Item[]): Item[][] {
    const queries = this.#task.types.length;
    return Array.from({ length: readings.length / queries }, (_, n) =>
      readings.slice(n * queries, (n + 1) * queries),
    );
  }
}
