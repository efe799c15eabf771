import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { windowsOver } from '../../../core/encoder/windows.ts';

test('windows speak for every piece once, with context on both sides', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 3000 }), fc.integer({ min: 8, max: 510 }), (length, capacity) => {
      let next = 0;
      for (const { start, end, keptStart, keptEnd } of windowsOver(length, capacity)) {
        expect(end - start).toBe(Math.min(length, capacity));
        expect(keptStart).toBe(next);
        expect(keptStart - start).toBeGreaterThanOrEqual(start === 0 ? 0 : Math.floor(capacity / 8));
        expect(end - keptEnd).toBeGreaterThanOrEqual(end === length ? 0 : Math.floor(capacity / 8));
        next = keptEnd;
      }
      expect(next).toBe(length);
    }),
    { seed: 1, numRuns: 300 },
  );
});
