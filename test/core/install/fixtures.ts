import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** An empty cache for one test. It returns a scratch folder that holds it. */
export function useEmptyCache() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'spanlab é ')));
  vi.stubEnv('SPANLAB_CACHE', join(folder, 'cache'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

export function put(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o755 });
  return path;
}

/** Puts a shell script first on the PATH, to stand for a program that this machine lacks. */
export function fakeProgram(folder: string, name: string, script: string) {
  put(join(folder, 'programs', name), `#!/bin/sh\n${script}\n`);
  vi.stubEnv('PATH', join(folder, 'programs') + delimiter + process.env.PATH);
}
