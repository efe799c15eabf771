import { expect, test, vi } from 'vitest';
import { infer, inspect } from '../../../core/models/inference.ts';
import { relativeError, TOLERANCE } from '../../support/engine.ts';
import { sample, smallModel } from '../../support/models.ts';

const sentence = sample[0];
const rowSums = ({ data, shape }) =>
  Array.from({ length: data.length / shape.at(-1) }, (_, row) =>
    data.subarray(row * shape.at(-1), (row + 1) * shape.at(-1)).reduce((a, b) => a + b),
  );
const expectDistributions = (weights) =>
  expect(relativeError(rowSums(weights), rowSums(weights).fill(1))).toBeLessThan(TOLERANCE);

/** The weights of one query's attention, parted by whether the tree links the two pieces. */
async function attentionOf(settings) {
  const { model } = await smallModel({ type: 'scan', ...settings });
  const { syntax, queries } = inspect(model, sentence);
  const { before, after } = queries[1].attention;
  expectDistributions(before);
  expectDistributions(after);
  const isLinked = (place) => syntax.adjacency.data[place % syntax.adjacency.data.length] === 1;
  const part = ({ data }, linked) => [...data].filter((_, place) => isLinked(place) === linked);
  return { linked: part(after, true), unlinked: part(after, false), freeLinked: part(before, true) };
}

test('hard pruning gives an unlinked pair no weight', async () => {
  const { linked, unlinked } = await attentionOf({ variant: 'hard' });
  expect(new Set(unlinked)).toEqual(new Set([0]));
  expect(Math.min(...linked)).toBeGreaterThan(0);
});

test('equation 4 as printed leaves unlinked pairs some weight', async () => {
  const { unlinked } = await attentionOf({ variant: 'hard', pruning: 'multiply' });
  expect(Math.min(...unlinked)).toBeGreaterThan(0);
});

test('soft pruning raises the weight of every linked pair', async () => {
  const { linked, freeLinked } = await attentionOf({ variant: 'soft' });
  expect(linked.filter((weight, place) => weight <= freeLinked[place])).toEqual([]);
});

test("the characters of a Chinese word inherit the word's links", async () => {
  const { model } = await smallModel({ type: 'scan', variant: 'hard' });
  const chinese = { tokens: [...'北京欢迎你'], heads: [2, 0, -1, 2, 2], wordStarts: [0, 2, 4], entities: [] };
  const { adjacency } = inspect(model, chinese).syntax;
  expect(adjacency.data.join('')).toBe(['11110', '11110', '11111', '11111', '00111'].join(''));
});

test('a variant with syntax refuses a sentence without a tree', async () => {
  const { model } = await smallModel({ type: 'scan', variant: 'bigcn' });
  await expect(infer(model, [{ tokens: ['Ada', 'left'], entities: [] }])).rejects.toThrow('needs a tree');
});

test("SCAN-Net's entities follow from the probabilities that it shows", async () => {
  const thresholds = { startThreshold: 0.3, endThreshold: 0.3, matchThreshold: 0.3 };
  const { model } = await smallModel({ type: 'scan', queries: { PERSON: 'who' }, ...thresholds });
  const { entities, queries } = inspect(model, sentence);
  const passing = queries.flatMap(({ type, start, end, matches }) =>
    matches
      .filter((match) => Math.min(start[match.start], end[match.end - 1], match.probability) > 0.3)
      .map((match) => `${match.start} ${match.end} ${type}`),
  );
  expect(passing.length).toBeGreaterThan(0);
  expect(entities.map(({ start, end, type }) => `${start} ${end} ${type}`).toSorted()).toEqual(
    passing.toSorted(),
  );
  expect(queries.find(({ type }) => type === 'PERSON').query).toBe('who');
  expect(queries.find(({ type }) => type === 'PLACE').query).toBe('find all PLACE entities in the context');
});

test("the span model shows the grid behind its entities, its gates and the encoder's attention", async () => {
  const { model } = await smallModel({ type: 'span' });
  const { entities, types, cells, probabilities, gates, encoder } = inspect(model, sentence);
  const words = sentence.tokens.length;
  expect(cells).toHaveLength((words * (words + 1)) / 2);
  expect(entities.length).toBeGreaterThan(0);
  for (const { start, end, type, score } of entities) {
    const cell = cells.findIndex((span) => span.start === start && span.end === end);
    expect(probabilities.data[cell * types.length + types.indexOf(type)]).toBe(score);
  }
  const shapes = { channel: { shape: [64] }, spatial: { shape: [cells.length] } };
  expect(gates).toMatchObject([shapes, shapes]);
  expect(encoder[0].attention).toHaveLength(2);
  encoder[0].attention.forEach(expectDistributions);
});

const floatsIn = (arrays) => arrays.reduce((total, { data }) => total + data.length, 0);

test.each([512, 16])('the size of the maps is known beforehand, with windows of %i', async (positions) => {
  const { model } = await smallModel({ type: 'span' }, { shape: { positions } });
  const maps = inspect(model, sentence).encoder.flatMap(({ attention }) => attention);
  expect(model.cost(sentence).maps).toBe(floatsIn(maps));
});

test('maps above the limit are refused before any is computed', async () => {
  const { model } = await smallModel({ type: 'scan', variant: 'attention' });
  const forward = vi.spyOn(model, 'forward');
  const long = { tokens: Array(4000).fill('the'), entities: [] };
  expect(() => inspect(model, long)).toThrow('the limit is 300 MB');
  expect(forward).not.toHaveBeenCalled();
});
