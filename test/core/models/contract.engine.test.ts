// What every model owes, in every variant and on every back end.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { score } from '../../../core/evaluation/scores.ts';
import { Batcher } from '../../../core/models/batching.ts';
import { infer, inspect } from '../../../core/models/inference.ts';
import { loadWeights, saveWeights } from '../../../core/models/weights-file.ts';
import { OutOfMemory } from '../../../core/tensor/backend.ts';
import { Dropout, read, scope } from '../../../core/tensor/ops/index.ts';
import { liveTensorCount } from '../../../core/tensor/tensor.ts';
import { Learner } from '../../../core/training/learner.ts';
import { engine, relativeError, TOLERANCE } from '../../support/engine.ts';
import { sample, smallModel } from '../../support/models.ts';

const SPAN = [
  { variant: 'BAM' },
  { variant: 'RoPE-BAM', boundarySmoothing: 0.1 },
  { variant: 'CBAM-RoPE-BAM' },
  { variant: 'CBAM-RoPE-BAM', multiLabel: true, maxSpanWidth: 9 },
].map((settings) => ({ type: 'span', ...settings }));
const SCAN = ['baseline', 'attention', 'soft', 'hard', 'bigcn', 'aggcn', 'bagcn', 'baagcn'].map(
  (variant) => ({
    type: 'scan',
    variant,
  }),
);

/** Two entities of one type, one inside the other, whose boundaries could also be paired crosswise. */
const NESTED = {
  tokens: ['The', 'North', 'Harbour', 'Trust', 'Fund', 'met', 'Ada'],
  heads: [4, 4, 3, 4, 5, -1, 5],
  entities: [
    { start: 1, end: 5, type: 'ORG' },
    { start: 2, end: 4, type: 'ORG' },
    { start: 6, end: 7, type: 'PER' },
  ],
};
const EAGER = {
  span: { wordDropout: 0, outputDropout: 0 },
  scan: { dropout: 0, eta: 1, queries: { ORG: 'the the', PER: 'of of' } },
};
const batch = [sample[0], NESTED, { tokens: ['Yes'], heads: [-1], entities: [] }, sample[1]];
const folder = mkdtempSync(join(tmpdir(), 'spanlab-'));
afterAll(() => rmSync(folder, { recursive: true }));

const gradientsWith = (learner, sentences) =>
  scope(() => learner.gradients(sentences, Dropout.off).gradients.map(read));
const flattened = (arrays) => Float32Array.from(arrays.flatMap((array) => [...array]));

/** Each sentence's logits, for spans or for starts. */
function logitsOf(model, sentences) {
  return scope(() => {
    const output = model.forward(sentences, { dropout: Dropout.off });
    const values = read(output.logits ?? output.start);
    const rows = output.cells?.bySentence.lengths ?? sentences.map(({ tokens }) => tokens.length);
    const perRow = values.length / rows.reduce((a, b) => a + b);
    let end = 0;
    return rows.map((count) => values.slice(end, (end += count * perRow)));
  });
}

describe.each([...SPAN, ...SCAN].map((settings) => [Object.values(settings).join(' '), settings]))(
  '%s',
  (_, settings) => {
    test('a gradient reaches every weight', async () => {
      const { model, config } = await smallModel(settings);
      const gradients = gradientsWith(new Learner(model, config.training, 1, 1), batch);
      // A key's bias shifts a whole row of scores, which softmax ignores.
      const unreached = model.parameters.all
        .filter(
          ({ name, index }) =>
            !name.endsWith('key.bias') && !gradients[index].some((value) => Math.abs(value) > 0),
        )
        .map(({ name }) => name);
      expect(unreached).toEqual([]);
    });

    test("a sentence's logits do not depend on its batch", async () => {
      const { model } = await smallModel(settings);
      const together = logitsOf(model, batch);
      batch.forEach((sentence, index) =>
        expect(relativeError(logitsOf(model, [sentence])[0], together[index])).toBeLessThan(TOLERANCE),
      );
    });

    test('splitting a step into batches leaves its gradient as it was', async () => {
      // Out of reach of the thresholds, rounding cannot change the candidates.
      const steady = settings.type === 'scan' ? { startThreshold: 0, endThreshold: 0 } : {};
      const { model, config } = await smallModel({ ...settings, ...steady });
      const [whole, split] = [4, 1].map((batchSize) =>
        flattened(gradientsWith(new Learner(model, { ...config.training, batchSize }, 1, 1), batch)),
      );
      expect(relativeError(split, whole)).toBeLessThan(TOLERANCE);
    });

    test('it overfits nested spans, leaks no tensor, and agrees with itself after a reload', async () => {
      const steps = 100;
      const training = { learningRate: 0.004, encoderLearningRate: 0.001, clip: 1 };
      const options = { sentences: [NESTED], training, shape: { dropout: 0, attentionDropout: 0 } };
      const { model, config } = await smallModel({ ...settings, ...EAGER[settings.type] }, options);
      const learner = new Learner(model, config.training, 1, steps);
      const counts = new Set();
      for (let step = 1; step <= steps; step++) {
        scope(() => void learner.step([NESTED], step));
        counts.add(liveTensorCount());
      }
      expect(counts.size).toBe(1);
      const { entities } = await infer(model, [NESTED]);
      expect(score([NESTED.entities], entities)).toMatchObject({ tp: 3, fp: 0, fn: 0 });
      expect(inspect(model, NESTED).entities).toMatchObject(NESTED.entities);

      const path = join(folder, 'model.safetensors');
      saveWeights(path, model.parameters, ['weight']);
      const { model: reloaded } = await smallModel(config.model, { ...options, seed: 2 });
      loadWeights(path, reloaded.parameters, ['weight']);
      expect((await infer(reloaded, [NESTED])).entities).toEqual(entities);
    });
  },
);

describe.each([SPAN[2], SCAN[3]])('$type', (settings) => {
  test('a sentence longer than the window is read to its end', async () => {
    const parts = sample.slice(0, 4);
    const tokens = parts.flatMap((part) => part.tokens);
    const long = { tokens, heads: tokens.map((_, word) => word - 1), entities: [] };
    const { model } = await smallModel(settings, { shape: { positions: 48 } });
    const view = inspect(model, long);
    const windows = view.encoder ?? view.queries[0].encoder;
    expect(windows.length).toBeGreaterThan(1);
    expect(Math.max(...windows.map(({ pieces }) => pieces.length))).toBe(48);
    expect(new Set(windows.flatMap(({ words }) => words))).toEqual(new Set([-1, ...tokens.keys()]));
    const changed = { ...long, tokens: tokens.with(tokens.length - 1, 'Zanzibar') };
    expect(logitsOf(model, [changed])[0].at(-1)).not.toBe(logitsOf(model, [long])[0].at(-1));
  });

  test('a step that runs out of memory is taken again in smaller parts, and says so', async () => {
    const steady = settings.type === 'scan' ? { startThreshold: 0, endThreshold: 0 } : {};
    const { model, config } = await smallModel({ ...settings, ...steady });
    const notices = [];
    const batcher = new Batcher(model, (message) => notices.push(message));
    const learner = new Learner(model, config.training, 1, 1, batcher);
    const whole = flattened(gradientsWith(learner, batch));
    const before = liveTensorCount();

    const forward = model.forward.bind(model);
    vi.spyOn(model, 'forward').mockImplementation((sentences, pass) => {
      const output = forward(sentences, pass);
      if (sentences.length > 2) throw new OutOfMemory('');
      return output;
    });
    expect(
      relativeError(flattened(batcher.fitting(() => gradientsWith(learner, batch))), whole),
    ).toBeLessThan(TOLERANCE);
    expect(notices[0]).toContain('ran out of memory');
    expect(liveTensorCount()).toBe(before);
  });

  // WebAssembly is too slow for an epoch, and a card's memory is not the process's.
  test.skipIf(engine.engine === 'portable' || engine.device === 'gpu')(
    'memory stays flat over an epoch',
    async () => {
      const { model, config } = await smallModel(settings);
      const learner = new Learner(model, config.training, 1, 1000);
      let step = 0;
      const epoch = () => {
        for (let start = 0; start < 240; start += 8)
          scope(() => void learner.step(sample.slice(start, start + 8), ++step));
        return { tensors: liveTensorCount(), bytes: process.memoryUsage.rss() };
      };
      // The first epoch fills the back end's caches of kernels.
      const [first, second] = [epoch(), epoch()];
      expect(second.tensors).toBe(first.tensors);
      expect(second.bytes - first.bytes).toBeLessThan(40e6);
    },
  );
});
