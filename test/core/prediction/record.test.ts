import { expect, test } from 'vitest';
import { withPredictions } from '../../../core/prediction/record.ts';

const found = [{ start: 1, end: 3, type: 'PER', score: 1 }];
const tokens = ['😀', '𠮷田', 'Ada'];

test('character offsets count code points', () => {
  const { entities } = withPredictions({ tokens, text: '😀 𠮷田 Ada', entities: [] }, found);
  expect(entities).toMatchObject([{ text: '𠮷田 Ada', charStart: 2, charEnd: 8 }]);
});

test('offsets into a text that is not given place nothing', () => {
  const offsets = tokens.map((_, at) => [4 * at, 4 * at + 3]);
  expect(withPredictions({ tokens, offsets, entities: [] }, found).entities).toEqual(found);
});
