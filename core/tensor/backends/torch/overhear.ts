import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import koffi from 'koffi';

const STANDARD_ERROR = 2;

/** What native code writes to standard error while `work` runs. Windows keeps its descriptors apart, and gives ''. */
export function overhear(work: () => void): string {
  if (process.platform === 'win32') return '';
  const libc = koffi.load(null);
  const [duplicate, redirect] = [libc.func('int dup(int)'), libc.func('int dup2(int, int)')];
  const folder = mkdtempSync(join(tmpdir(), 'spanlab-'));
  const path = join(folder, 'stderr');
  const [original, capture] = [duplicate(STANDARD_ERROR) as number, openSync(path, 'w')];
  try {
    redirect(capture, STANDARD_ERROR);
    work();
    return readFileSync(path, 'utf8');
  } finally {
    redirect(original, STANDARD_ERROR);
    libc.func('int close(int)')(original);
    closeSync(capture);
    rmSync(folder, { recursive: true });
  }
}
