import { resolve } from 'node:path';
import { z } from 'zod';
import { Child, type CallOptions } from '../child.ts';
import { configSchema } from '../config/schema.ts';
import { parseWith } from '../config/validate.ts';
import { checkLimits } from '../corpus/checks.ts';
import type { Sentence } from '../corpus/sentence.ts';
import { LAYOUTS, type Layout } from '../corpus/text/sentence-ends.ts';
import { splitStream } from '../corpus/text/splitter.ts';
import type { Inspection } from '../models/inspection.ts';
import { ModelFolder, type ModelManifest } from '../models/model-folder.ts';
import { inBatches } from './batches.ts';
import { withPredictions, type PredictedSentence } from './record.ts';
import type { PredictionService } from './worker.ts';

export const computeSchema = configSchema.pick({
  engine: true,
  device: true,
  precision: true,
  threads: true,
});
export type ComputeOptions = z.input<typeof computeSchema>;

export interface TextOptions extends CallOptions {
  /** What a line break means. `lines`: each line is one sentence. `wrapped`: nothing, unless the line is blank. */
  layout?: Layout;
}

/** What is sent to the model at once. It bounds memory, and leaves enough to batch by length. */
const BATCH_SENTENCES = 512;

/** A trained model. It runs in a process of its own, which ends when it is disposed of or the program ends. */
export class Model implements Disposable {
  readonly manifest: ModelManifest;
  readonly #worker: Child<PredictionService>;

  private constructor(manifest: ModelManifest) {
    this.manifest = manifest;
    this.#worker = new Child('core/prediction/worker', 'Prediction');
  }

  static async load(
    folder: string,
    { onProgress, signal, ...options }: ComputeOptions & CallOptions = {},
  ): Promise<Model> {
    const compute = parseWith(computeSchema, options, 'The options object');
    const model = new Model(new ModelFolder(folder).readManifest());
    try {
      await model.#worker.call('load', { ...compute, folder: resolve(folder) }, { onProgress, signal });
      return model;
    } catch (error) {
      model.dispose();
      throw error;
    }
  }

  /** The entity types that it finds. */
  get types(): string[] {
    return this.manifest.task.types;
  }

  /** False once it is disposed of, or its process has died. */
  get alive(): boolean {
    return this.#worker.alive;
  }

  /** Cuts raw text into sentences and words as the training data was cut, and finds their entities. */
  async predict(text: string, options?: TextOptions): Promise<PredictedSentence[]> {
    return Array.fromAsync(this.stream([text], options));
  }

  /** The same for text that comes in chunks, such as a file's stream with its encoding set. Memory stays flat. */
  stream(
    chunks: AsyncIterable<string> | Iterable<string>,
    options: TextOptions = {},
  ): AsyncGenerator<PredictedSentence> {
    const layout = parseWith(z.enum(LAYOUTS).optional(), options.layout, 'The layout');
    const groups = splitStream(chunks, this.manifest.textStyle, layout);
    return this.predictGroups(groups, { ...options, live: Symbol.asyncIterator in Object(chunks) });
  }

  /** For sentences that are already in tokens. They keep their other fields, and their entities are replaced. */
  predictSentences(
    sentences: (Partial<Sentence> & { tokens: string[] })[],
    options?: CallOptions,
  ): Promise<PredictedSentence[]> {
    return Array.fromAsync(
      this.predictGroups([sentences.map((sentence) => ({ ...sentence, entities: [] }))], options),
    );
  }

  /** For sentences that come in groups of any size. A `live` source is answered whenever it pauses. */
  async *predictGroups(
    groups: AsyncIterable<Sentence[]> | Iterable<Sentence[]>,
    { live, signal, onProgress }: CallOptions & { live?: boolean } = {},
  ): AsyncGenerator<PredictedSentence> {
    let done = 0;
    for await (const batch of inBatches(groups, BATCH_SENTENCES, { live })) {
      const filled = batch.filter(({ tokens }) => tokens.length > 0).map(forModel);
      const found = (await this.#worker.call('predict', filled, { signal, onProgress })).values();
      for (const sentence of batch)
        yield withPredictions(sentence, sentence.tokens.length > 0 ? found.next().value! : []);
      done += batch.length;
      if (batch.length === BATCH_SENTENCES) onProgress?.({ task: 'Predicting', done, unit: 'sentences' });
    }
  }

  /** What the model computes for one sentence: its scores for every span, and its attention. */
  inspect(sentence: Sentence, options?: CallOptions): Promise<Inspection> {
    return this.#worker.call('inspect', forModel(sentence), options);
  }

  dispose(): void {
    this.#worker[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

function forModel({ tokens, heads, wordStarts }: Sentence): Sentence {
  const bare = { tokens, entities: [], heads, wordStarts };
  checkLimits(bare, () => 'A sentence');
  return bare;
}
