import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * Regroups items into batches of `size`, since a model is much slower on one sentence at a time.
 * A `live` source, such as a person typing, may wait for its answer, so a batch also ends when that has no more at hand.
 */
export async function* inBatches<Item>(
  groups: AsyncIterable<Item[]> | Iterable<Item[]>,
  size: number,
  { live = false } = {},
): AsyncGenerator<Item[]> {
  const source = (async function* () {
    yield* groups;
  })();
  let held: Item[] = [];
  try {
    for (;;) {
      const next = source.next();
      if (live && held.length > 0 && !(await Promise.race([next, nextTurn()]))) yield held.splice(0);
      const { done, value } = await next;
      if (done) break;
      held = held.concat(value);
      while (held.length >= size) yield held.splice(0, size);
    }
  } catch (error) {
    // What was read before a fault still gets its answer.
    if (held.length > 0) yield held;
    throw error;
  } finally {
    // Not awaited, since a live source may never answer the request that it has.
    source.return().catch(() => {});
  }
  if (held.length > 0) yield held;
}
