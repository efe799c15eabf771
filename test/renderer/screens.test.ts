import { expect, test } from 'vitest';
import { withSetting } from '../../core/config/settings.ts';
import { parseConfig } from '../../core/config/validate.ts';
import { groupRuns } from '../../renderer/compare/groups.ts';
import { tidyPath } from '../../renderer/components/tidy-path.ts';
import { assignSplits, suggestName } from '../../renderer/datasets/import-draft.ts';
import { onDataset } from '../../renderer/new-run/start.ts';
import { findInTokens } from '../../renderer/spans/find.ts';

test('dropped files go to the splits that their names say', () => {
  expect(assignSplits({}, ['/train/eng.testb', '/train/eng.testa', '/train/eng.train']).paths).toEqual({
    train: '/train/eng.train',
    dev: '/train/eng.testa',
    test: '/train/eng.testb',
  });
  expect(assignSplits({ train: 'a' }, ['C:\\data\\Valid.json']).paths).toEqual({
    train: 'a',
    dev: 'C:\\data\\Valid.json',
  });
  expect(assignSplits({}, ['latest.txt']).paths).toEqual({ train: 'latest.txt' });
});

test('a second part of a split is never taken for another split', () => {
  expect(assignSplits({}, ['train_1.txt', 'train_2.txt'])).toEqual({
    paths: { train: 'train_1.txt' },
    leftOver: ['train_2.txt'],
  });
});

test('a dataset is named after its file, or else its folder', () => {
  expect(['/x/msra_train_bio.gz', '/x/My Corpus/train.jsonl', 'train.txt'].map(suggestName)).toEqual([
    'msra-bio',
    'My-Corpus',
    'dataset',
  ]);
});

test('a typed path loses its quotes, and only a leading ~ is the home folder', () => {
  const typed = [' "~/my data/a.json" ', '~', '~other/a', '/a/~/b', "it's"];
  expect(typed.map((path) => tidyPath(path, '/home/$&'))).toEqual([
    '/home/$&/my data/a.json',
    '/home/$&',
    '~other/a',
    '/a/~/b',
    "it's",
  ]);
});

test('a search marks the tokens under it, whatever the case and spacing', () => {
  expect(findInTokens(['😀', 'IL', '-', '2', 'and', 'il-2R'], 'il-2')).toEqual([
    { start: 1, end: 4 },
    { start: 5, end: 6 },
  ]);
  expect(findInTokens(['a'], ' ')).toEqual([]);
});

const base = parseConfig({ dataset: 'sample', encoder: 'tiny', model: { type: 'span' } });
const run = (id, name, seed, config = base, fingerprint = 'f') => ({
  id,
  name,
  config: { ...config, name, seed },
  dataset: { fingerprint },
});

test('a preset gets more epochs on a corpus that is too small for its own, and never fewer', () => {
  const config = { ...base, training: { ...base.training, epochs: 3, batchSize: 8 } };
  const epochs = (total) => onDataset(config, 'mine', total && { total, sentences: [] }).training.epochs;
  expect([405, 15_000, undefined].map(epochs)).toEqual([8, 3, 3]);
});

test('the English MiniLM gives way to the multilingual one on a corpus in another language', () => {
  const encoderFor = (encoder, text) => {
    const sentences = Array.from({ length: 200 }, () => ({ tokens: text.split(' '), entities: [] }));
    return onDataset({ ...base, encoder }, 'mine', { total: 200, sentences }).encoder;
  };
  const english = 'sentence-transformers/all-MiniLM-L6-v2';
  expect(encoderFor(english, 'The river runs north')).toBe(english);
  expect(encoderFor(english, 'Der Fluss fließt nordwärts')).toContain('multilingual');
  expect(encoderFor(english, '河 流 向 北')).toContain('multilingual');
  expect(encoderFor('tiny', '河 流 向 北')).toBe('tiny');
});

test('runs are averaged only when they differ in the seed alone', () => {
  const runs = [
    run('a', 'CBAM, seed 1', 1),
    run('b', 'CBAM, seed 2', 2),
    run('c', 'again', 2),
    run('d', 'other', 3, withSetting(base, 'model.blocks', 1)),
    run('e', 'other', 3, base, 'another fingerprint'),
  ];
  const summary = (groups) =>
    groups.map(({ label, runs: members }) => `${label}: ${members.map(({ id }) => id)}`);
  expect(summary(groupRuns(runs, true))).toEqual([
    'CBAM (2 seeds): a,b',
    'again: c',
    'other d: d',
    'other e: e',
  ]);
  expect(groupRuns(runs, false)).toHaveLength(5);
});
