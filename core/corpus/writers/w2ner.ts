import { fragmentsOf } from '../entities.ts';
import type { Entity, Sentence } from '../sentence.ts';
import type { Writer } from './writer.ts';

function indexesOf(entity: Entity): number[] {
  return fragmentsOf(entity).flatMap(([start, end]) =>
    Array.from({ length: end - start }, (_, i) => start + i),
  );
}

function* records(sentences: Sentence[]): Generator<string> {
  yield '[';
  for (const [position, { tokens, entities }] of sentences.entries()) {
    const ner = entities.map((entity) => ({ index: indexesOf(entity), type: entity.type }));
    yield `${position > 0 ? ',' : ''}\n${JSON.stringify({ sentence: tokens, ner })}`;
  }
  yield '\n]\n';
}

export const w2ner: Writer = {
  keeps: [],
  files: (split, sentences) => [[`${split}.json`, records(sentences)]],
};
