import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readSentences } from '../../../core/corpus/read.ts';
import type { Sentence } from '../../../core/corpus/sentence.ts';
import type { Tokenizer } from '../../../core/encoder/encoder.ts';
import { UserError } from '../../../core/errors.ts';
import { Random } from '../../../core/random.ts';

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Reads a corpus, or the training file in a folder. Sentences without a tree get a made-up one. */
export async function readTrainingSet(path: string): Promise<Sentence[]> {
  if (!existsSync(path)) throw new UserError(`There is no ${path}. Name GENIA's training file with --data.`);
  const file = statSync(path).isDirectory()
    ? readdirSync(path).find((name) => name.startsWith('train'))
    : undefined;
  const sentences = await readSentences(join(path, file ?? ''));
  const random = new Random('trees');
  return sentences.map(({ tokens, entities, heads }) => ({
    tokens,
    entities: entities.filter((entity) => !entity.fragments),
    // Every tree has as many edges as any other, so its shape does not change the work.
    heads: heads ?? tokens.map((_, word) => word - 1 - random.below(Math.min(word, 4))),
  }));
}

/** Endless rounds of `size` random sentences. */
export function* randomRounds(corpus: Sentence[], size: number): Generator<Sentence[], never> {
  const random = new Random('rounds');
  for (;;) yield random.shuffled(corpus).slice(0, size);
}

/**
 * Endless shuffled rounds, each made of whole batches of the corpus sorted by length. A side that sorts a round
 * therefore pads as little as if it had sorted a whole epoch. Steps of the golden ratio cover all lengths evenly.
 */
export function* sortableRounds(
  corpus: Sentence[],
  size: number,
  batchSize: number,
  tokenizer: Tokenizer,
): Generator<Sentence[], never> {
  const sorted = corpus
    .map((sentence) => ({
      sentence,
      pieces: sentence.tokens.flatMap((word) => tokenizer.encodeWord(word)).length,
    }))
    .toSorted((a, b) => a.pieces - b.pieces || a.sentence.tokens.length - b.sentence.tokens.length)
    .map(({ sentence }) => sentence);
  const random = new Random('rounds');
  let drawn = 0;
  const nextBatch = (): Sentence[] => {
    const quantile = (0.5 + GOLDEN_RATIO * drawn++) % 1;
    const start = Math.floor(quantile * Math.max(0, sorted.length - batchSize));
    return sorted.slice(start, start + batchSize);
  };
  for (;;) yield random.shuffled(Array.from({ length: Math.ceil(size / batchSize) }, nextBatch).flat());
}
