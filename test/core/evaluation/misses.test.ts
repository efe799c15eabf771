import { expect, test } from 'vitest';
import { modelSchema } from '../../../core/config/schema.ts';
import { explainMisses } from '../../../core/evaluation/misses.ts';
import { entity } from './arbitraries.ts';

test('the span model says what beat each missed entity', () => {
  const crossing = entity(1, 3, 'RNA', 0.875);
  const inspection = {
    model: 'span',
    entities: [entity(0, 1, 'RNA', 0.625), crossing],
    types: ['DNA', 'RNA'],
    cells: [
      [0, 1],
      [1, 2],
      [0, 2],
      [1, 3],
    ].map(([start, end]) => ({ start, end })),
    probabilities: { shape: [4, 2], data: Float32Array.of(0.25, 0.625, 0.25, 0, 0.75, 0, 0, 0.875) },
  };
  const gold = [
    entity(0, 1, 'DNA'),
    entity(1, 2, 'DNA'),
    entity(0, 2, 'DNA'),
    entity(0, 3, 'DNA'),
    entity(0, 1, 'cell'),
    entity(1, 3, 'RNA'),
  ];
  expect(explainMisses(gold, inspection, modelSchema.parse({ type: 'span' }))).toMatchObject([
    { score: 0.25, reason: 'RNA won on this span, with 0.63.' },
    { score: 0.25, reason: '“No entity” won on this span, with 0.75.' },
    { score: 0.75, rival: crossing },
    { score: null, reason: expect.stringContaining('wider') },
    { score: null, reason: expect.stringContaining('no entity of this type') },
  ]);
});

test('SCAN-Net names the threshold that a missed entity fell under', () => {
  const query = {
    type: 'DNA',
    start: [1, 0],
    end: [0, 0.25],
    matches: [{ start: 0, end: 2, probability: 0.75 }],
  };
  const inspection = { model: 'scan', entities: [], queries: [query] };
  expect(explainMisses([entity(0, 2, 'DNA')], inspection, modelSchema.parse({ type: 'scan' }))).toMatchObject(
    [{ score: 0.1875, reason: 'Its end probability, 0.25, does not pass 0.5.' }],
  );
});
