import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Benchmark, selectCases } from '../../../experiments/benchmarks/benchmark.ts';
import { MODEL_CASES } from '../../../experiments/benchmarks/models/cases.ts';
import { sortableRounds } from '../../../experiments/benchmarks/models/sentences.ts';

const names = (selection) => selectCases(MODEL_CASES, selection).map(({ name }) => name);

test('runs a GPU or a torch.compile case only when asked', () => {
  expect(names({}).filter((name) => name.startsWith('gpu'))).toEqual([]);
  expect(names({ only: ['span-train'] })).toEqual(['span-train']);
  expect(names({ only: ['gpu-scan-train-16*'] })).toEqual(['gpu-scan-train-16', 'gpu-scan-train-16-tuned']);
  expect(names({ only: ['gpu-scan-train-16*'], compile: true })).toContain('gpu-scan-train-16-compiled');
  expect(() => names({ only: ['span'] })).toThrow(/No case is named span\. Choose from span-predict/);
});

test('judges each case by its target, and goes on after one that fails', async () => {
  let scratch;
  {
    const cases = [
      {
        name: 'broken',
        prepare: () => Promise.reject(new Error('no data')),
        measure: async () => ({ ours: 1 }),
      },
      { name: 'rate', target: { atLeast: 2 }, measure: async () => ({ ours: 3, baseline: 2 }) },
      {
        name: 'time',
        target: { atMost: 200 },
        measure: async (session) => ((scratch = session.scratch), { ours: 90 }),
      },
    ];
    using benchmark = new Benchmark(cases, {}, () => {});
    expect(await benchmark.measure()).toMatchObject([
      { case: 'broken', error: 'no data' },
      { case: 'rate', ratio: 1.5, met: false },
      { case: 'time', ours: 90, met: true },
    ]);
  }
  expect(existsSync(scratch)).toBe(false);
});

test('a sortable round needs next to no padding, and is typical of the corpus', () => {
  const corpus = Array.from({ length: 1000 }, (_, index) => ({ tokens: Array(1 + (index % 50)).fill('a') }));
  const round = sortableRounds(corpus, 160, 8, { encodeWord: () => [0] }).next().value;
  const lengths = round.map(({ tokens }) => tokens.length).toSorted((a, b) => a - b);
  const total = lengths.reduce((a, b) => a + b);
  const padded = lengths.reduce((sum, _, index) => sum + lengths[index | 7], 0);
  expect(padded / total).toBeLessThan(1.02);
  expect(Math.abs(total / 160 - 25.5)).toBeLessThan(1.5);
});

test('times both models against the twin', () => {
  const small = '--encoder tiny --data experiments/sample --threads 1 --seconds 0.01'.split(' ');
  const args = [
    'experiments/benchmarks/main.ts',
    '--only',
    'span-predict-tuned,scan-train',
    '--json',
    ...small,
  ];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  const results = JSON.parse(stdout);
  expect(results.map((result) => result.case)).toEqual(['span-predict-tuned', 'scan-train']);
  for (const { ours, baseline, ratio, peakMemory } of results) {
    expect(ratio).toBeCloseTo(ours / baseline);
    expect(Math.min(ours, baseline, peakMemory.ours)).toBeGreaterThan(0);
  }
}, 1_200_000);
