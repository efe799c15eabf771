import { expect, test } from 'vitest';
import { Lab, sets } from '../../cli/lab.ts';

test.each([
  ['sample-span', 'tensorflow', 0.7],
  ['sample-scan', 'tensorflow', 0.65],
  ['sample-span', 'torch', 0.7],
  ['sample-scan', 'torch', 0.65],
])('%s on %s reaches a test F1 of %f', async (preset, engine, least) => {
  const result = await new Lab().json(
    'train',
    preset,
    ...sets(`engine=${engine}`, 'device=cpu', 'threads=1'),
  );
  expect(result).toMatchObject({ status: 'finished', engine, device: 'cpu' });
  expect(result.test.f1).toBeGreaterThanOrEqual(least);
});

test('the portable engine trains the sample, and says that it is slow', async () => {
  const settings = sets('engine=portable', 'training.epochs=3');
  const { stdout, stderr } = await new Lab().start('train', 'sample-span', ...settings, '--json').ended;
  expect(stderr).toContain('the slow path');
  expect(JSON.parse(stdout).engine).toBe('portable');
  expect(JSON.parse(stdout).test.f1).toBeGreaterThanOrEqual(0.7);
});
