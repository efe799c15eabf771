import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { CallOptions } from '../child.ts';
import type { Sentence } from '../corpus/sentence.ts';
import { sentenceOver } from '../corpus/text/passage.ts';
import { wordSplitter } from '../corpus/text/words.ts';
import type { Inspection } from '../models/inspection.ts';
import { ModelFolder } from '../models/model-folder.ts';
import { Model, type TextOptions } from './model.ts';
import type { PredictedSentence } from './record.ts';
import { engineOf } from './run-model.ts';

interface Loaded {
  model: Promise<Model>;
  /** Settles when the calls made so far have. */
  work: Promise<unknown>;
}

/** Two models, since case studies compare two runs. One that drops out first answers the calls that it has. */
const loaded = new LRUCache<string, Loaded>({
  max: 2,
  ttl: 10 * 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
  dispose: ({ model, work }) => void work.then(async () => (await model).dispose()).catch(() => {}),
});

/** Uses the CPU, since the queue books the cards for training. */
async function withModel<Result>(
  folder: string,
  { onProgress }: CallOptions,
  use: (model: Model) => Promise<Result>,
): Promise<Result> {
  // A run that is still training replaces its weights.
  const key = `${statSync(new ModelFolder(folder).weights).mtimeMs} ${folder}`;
  if (!loaded.has(key)) {
    onProgress?.({ task: 'Loading the model' });
    const model = Model.load(folder, { engine: engineOf(folder), device: 'cpu', onProgress });
    loaded.set(key, { model, work: Promise.resolve() });
  }
  const entry = loaded.get(key)!;
  const result = entry.model.then(use);
  entry.work = Promise.allSettled([entry.work, result]).then(() => {});
  try {
    return await result;
  } catch (error) {
    if (
      !(await entry.model.then(
        ({ alive }) => alive,
        () => false,
      )) &&
      loaded.peek(key) === entry
    )
      loaded.delete(key);
    throw error;
  }
}

/** Predicts for a host. The model stays loaded, so only the first call waits for it. */
export function predictText(
  folder: string,
  text: string,
  options: TextOptions = {},
): Promise<PredictedSentence[]> {
  return withModel(folder, options, (model) => model.predict(text, options));
}

/** What a model computes for one sentence. Typed text is cut into words, and is one sentence whatever it holds. */
export function inspectSentence(
  folder: string,
  subject: Sentence | { text: string },
  options: CallOptions = {},
): Promise<{ sentence: Sentence; inspection: Inspection }> {
  return withModel(folder, options, async (model) => {
    const wordsOf = (text: string): Sentence =>
      sentenceOver(text, wordSplitter(model.manifest.textStyle)(text), [0, text.length]);
    const sentence = 'tokens' in subject ? subject : wordsOf(subject.text);
    return { sentence, inspection: await model.inspect(sentence, options) };
  });
}
