import * as fc from 'fast-check';

export const entity = (start, end, type, score?) => ({
  start,
  end,
  type,
  ...(score === undefined ? {} : { score }),
});

const anyEntity = fc
  .record({
    start: fc.nat(7),
    width: fc.integer({ min: 1, max: 4 }),
    type: fc.constantFrom('DNA', 'protein', '__proto__'),
    gap: fc.nat(5),
    score: fc.integer({ min: 1, max: 20 }),
  })
  .map(({ start, width, type, gap, score }) => ({
    ...entity(start, start + width, type, score / 20),
    ...(width > 2 && gap === 0
      ? {
          fragments: [
            [start, start + 1],
            [start + 2, start + width],
          ],
        }
      : {}),
  }));

/** Crowded, so that spans often nest, cross, coincide and repeat. */
export const entities = fc.array(anyEntity, { maxLength: 8 });

/** Sentences, and one system's predictions for them, some of which are right. */
export const corpus = fc.array(fc.tuple(entities, entities, entities), { maxLength: 6 }).map((triples) => ({
  sentences: triples.map(([both, gold]) => ({ tokens: [...'abcdefghijk'], entities: [...both, ...gold] })),
  predicted: triples.map(([both, , predicted]) => [...predicted, ...both]),
}));

export const goldOf = (sentences) => sentences.map((sentence) => sentence.entities);
