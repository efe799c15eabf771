import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleDataset, holdOut } from '../../../core/corpus/dataset.ts';
import { mostOverlapping, nestingOf } from '../../../core/corpus/nesting.ts';
import { contains, crosses } from '../../../core/corpus/sentence.ts';
import { statisticsOf } from '../../../core/corpus/statistics.ts';

const sentence = (word, type = 'PER', more = {}) => ({
  tokens: [String(word)],
  entities: [{ start: 0, end: 1, type }],
  ...more,
});
const many = (count, make = (index) => sentence(index)) =>
  Array.from({ length: count }, (_, index) => make(index));
const assemble = (splits, seed?) =>
  assembleDataset(splits, { origin: { sources: [], notes: [] }, problems: [] }, seed);

test('nesting and overlaps agree with brute force', async () => {
  const span = fc
    .tuple(fc.nat(7), fc.integer({ min: 1, max: 5 }))
    .map(([start, width]) => ({ start, end: start + width }));
  await fc.assert(
    fc.property(fc.array(span), (spans) => {
      const depthOf = (inner) =>
        1 +
        Math.max(
          0,
          ...spans.filter((outer) => contains(outer, inner) && !contains(inner, outer)).map(depthOf),
        );
      const isNested = (a, index) =>
        spans.some((b, other) => other !== index && (contains(a, b) || contains(b, a)));
      expect(nestingOf(spans)).toEqual(
        spans.map((one, index) => ({ depth: depthOf(one), nested: isNested(one, index) })),
      );
      expect(mostOverlapping(spans)).toBe(
        Math.max(
          0,
          ...spans.map(({ start }) => spans.filter((one) => one.start <= start && start < one.end).length),
        ),
      );
      const entities = spans.map((one, index) => ({ ...one, type: `T${index}` }));
      expect(statisticsOf([{ tokens: [], entities }])).toMatchObject({
        crossing: spans.flatMap((a) => spans.filter((b) => crosses(a, b))).length / 2,
        severalTypes: [...Map.groupBy(spans, (one) => JSON.stringify(one)).values()].filter(
          ({ length }) => length > 1,
        ).length,
      });
    }),
    { seed: 1 },
  );
});

test('a missing dev set is a seeded tenth of train, and that is recorded', () => {
  const train = many(100);
  const { splits, origin, fingerprint } = assemble({ train });
  expect([splits.train.length, splits.dev.length]).toEqual([90, 10]);
  expect(origin.notes).toEqual([
    'Dev is 10 of the 100 training sentences, held out by sentence with seed 1.',
  ]);
  expect(assemble({ train }).fingerprint).toBe(fingerprint);
  expect(assemble({ train }, 2).fingerprint).not.toBe(fingerprint);
});

test('holding out loses nothing, splits no document and leaves neither side empty', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 2 }), fc.nat(), (sizes, seed) => {
      const all = sizes.flatMap((size, doc) =>
        many(size, (index) => sentence(index, 'PER', { doc: `d${doc}` })),
      );
      const { kept, held } = holdOut(all, seed);
      expect(kept.length + held.length).toBe(all.length);
      expect(Math.min(kept.length, held.length)).toBeGreaterThan(0);
      expect(new Set(kept.map(({ doc }) => doc)).isDisjointFrom(new Set(held.map(({ doc }) => doc)))).toBe(
        true,
      );
    }),
    { seed: 1 },
  );
});

test('the fingerprint follows tokens, entities and splits, and not ids', () => {
  const of = (train, dev = [sentence('d')]) => assemble({ train, dev }).fingerprint;
  const base = of([sentence('a'), sentence('b')]);
  expect(of([sentence('a', 'PER', { id: '1', doc: 'x' }), sentence('b')])).toBe(base);
  expect([
    of([sentence('a', 'LOC'), sentence('b')]),
    of([sentence('a')], [sentence('b'), sentence('d')]),
  ]).not.toContain(base);
});

test('shared sentences, and rare and missing types, are warned of', () => {
  const { warnings } = assemble({
    train: [...many(10), sentence('x', 'LOC')],
    dev: [sentence('d')],
    test: [sentence(3), sentence('t', 'constructor')],
  });
  expect(warnings).toEqual([
    '1 of the 2 test sentences is also in train.',
    'Types in test that are missing from train: constructor (1).',
    'Rare types, with under 10 entities in train: LOC (1).',
  ]);
});
