import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inBatches } from '../../../core/prediction/batches.ts';

async function* slowly(groups) {
  for (const group of groups) yield await setTimeout(20, group);
}

test('items at hand keep their order, and only the last batch is short', async () => {
  const cases = [fc.array(fc.array(fc.nat())), fc.integer({ min: 1, max: 20 }), fc.boolean()] as const;
  await fc.assert(
    fc.asyncProperty(...cases, async (groups, size, live) => {
      const items = groups.flat();
      const expected = Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
        items.slice(at * size, (at + 1) * size),
      );
      expect(await Array.fromAsync(inBatches(groups, size, { live }))).toEqual(expected);
    }),
    { seed: 1 },
  );
});

test('a slow file is waited for, and a live source is answered before it goes on', async () => {
  expect(await Array.fromAsync(inBatches(slowly([[1], [2], [3]]), 2))).toEqual([[1, 2], [3]]);
  async function* typist() {
    yield [1];
    yield [2];
    await new Promise(() => {});
  }
  const batches = inBatches(typist(), 10, { live: true });
  expect((await batches.next()).value).toEqual([1, 2]);
  expect((await batches.return(undefined)).done).toBe(true);
});

test('what came before a fault is given out, and a source is closed when its reader leaves', async () => {
  let closed = 0;
  function* failing() {
    try {
      yield [1, 2, 3];
      throw new Error('Unreadable.');
    } finally {
      closed++;
    }
  }
  const batches = inBatches(failing(), 2);
  expect([(await batches.next()).value, (await batches.next()).value]).toEqual([[1, 2], [3]]);
  await expect(batches.next()).rejects.toThrow('Unreadable.');
  for await (const _ of inBatches(failing(), 2)) break;
  await expect.poll(() => closed).toBe(2);
});
