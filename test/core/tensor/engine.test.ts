import { expect, test } from 'vitest';
import { startEngine } from '../../../core/tensor/engine.ts';

test('bf16 takes libtorch, and a process keeps to its first precision', async () => {
  await expect(startEngine({ engine: 'tensorflow', precision: 'bf16' })).rejects.toThrow(
    'The tensorflow engine has no bf16.',
  );
  const report = await startEngine({ device: 'cpu', precision: 'bf16', threads: 1 });
  expect(report).toMatchObject({ engine: 'torch', device: 'cpu', precision: 'bf16' });
  await expect(startEngine({ precision: 'fp32' })).rejects.toThrow('already uses torch on the cpu in bf16');
});
