import { setTimeout as sleep } from 'node:timers/promises';
import type { Topic } from '../store/workspace.ts';
import { procedure } from './procedure.ts';

const POLL_MS = 250;

/** Yields the topics that any process has written since the last yield. The first names all that were ever written. */
export const changes = procedure.handler(async function* ({
  context: { workspace },
  signal,
}): AsyncGenerator<Topic[]> {
  let seen = workspace.versions();
  yield [...seen.keys()];
  while (workspace.db.open && !signal?.aborted) {
    const versions = workspace.versions();
    const changed = [...versions.keys()].filter((topic) => versions.get(topic) !== seen.get(topic));
    seen = versions;
    if (changed.length > 0) yield changed;
    await sleep(POLL_MS);
  }
});
