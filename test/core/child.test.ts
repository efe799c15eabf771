import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { Child } from '../../core/child.ts';
import { UserError } from '../../core/errors.ts';

const start = () => new Child('core/store/dataset-worker', 'The work');

test("a user's error stays one, and the child goes on", async () => {
  using child = start();
  const { signal } = new AbortController();
  await expect(child.call('inspect', { path: 'no such file' } as never, { signal })).rejects.toThrow(
    new UserError('no such file does not exist.'),
  );
  expect([child.alive, child.busy]).toEqual([true, false]);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('a call ends when it is aborted, and when its child dies', async () => {
  using child = start();
  const aborter = new AbortController();
  const aborted = child.call('inspect', {} as never, { signal: aborter.signal });
  aborter.abort(new Error('No longer wanted.'));
  await expect(aborted).rejects.toThrow('No longer wanted.');
  using broken = new Child('core/no-such-module', 'The work');
  await expect(broken.call('inspect', {} as never)).rejects.toThrow('The work stopped');
  expect(broken.alive).toBe(false);
});
