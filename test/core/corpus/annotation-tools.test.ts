import { expect, test } from 'vitest';
import { jsonLines, read } from './fixtures.ts';

const text = 'Ada left the Bank of Norway, they say';
const pretty = (value) => JSON.stringify(value, null, 2);

test("Label Studio's predictions, drafts and skipped annotations are not gold", async () => {
  const marked = (start, end, ...labels) => ({
    result: [{ type: 'labels', value: { start, end, labels } }, { type: 'relation' }],
  });
  const { entities, sentences, warnings } = await read(
    pretty([
      {
        data: { body: text },
        annotations: [marked(0, 3, 'PER', 'NAME'), { ...marked(4, 8, 'NO'), was_cancelled: true }],
        predictions: [marked(9, 12, 'NO')],
        drafts: [marked(9, 12, 'NO')],
      },
      { data: { body: text }, annotations: [], predictions: [marked(0, 3, 'NO')] },
      {
        data: { body: text },
        annotations: [marked(4, 8, 'NO'), { ...marked(21, 27, 'LOC'), ground_truth: true }],
      },
    ]),
  );
  expect(entities).toEqual(['NAME: Ada', 'PER: Ada', 'LOC: Norway']);
  expect(sentences).toHaveLength(2);
  expect(warnings).toEqual([
    expect.stringContaining('nobody has annotated'),
    expect.stringContaining('ground truth'),
  ]);
});

test("JSON-MIN has the spans of every label control, and a task's annotations are merged", async () => {
  const [person, bank, place] = [
    [0, 3, 'PER'],
    [13, 27, 'ORG'],
    [21, 27, 'LOC'],
  ].map(([start, end, type]) => [{ start, end, labels: [type] }]);
  const corpus = await read(
    pretty([
      { text, id: 1, outer: bank, inner: place },
      { text, id: 1, outer: person },
    ]),
  );
  expect(corpus).toMatchObject({
    format: 'label-studio',
    entities: ['PER: Ada', 'ORG: Bank of Norway', 'LOC: Norway'],
    sentences: { length: 1 },
  });
});

test("Prodigy's rejected and unanswered tasks are not gold, and answers on one text are merged", async () => {
  const task = (start, end, label, answer?) => ({
    text,
    _input_hash: 1,
    spans: [{ start, end, label }],
    answer,
  });
  const { entities, sentences } = await read(
    jsonLines(
      task(0, 3, 'PER', 'accept'),
      task(4, 8, 'NO', 'reject'),
      task(9, 12, 'NO', 'ignore'),
      task(9, 12, 'NO'),
      task(21, 27, 'LOC', 'accept'),
    ),
  );
  expect(entities).toEqual(['PER: Ada', 'LOC: Norway']);
  expect(sentences).toHaveLength(1);
});
