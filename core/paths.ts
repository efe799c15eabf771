import { extname, join, resolve } from 'node:path';
import envPaths from 'env-paths';

const userFolders = envPaths('spanlab', { suffix: '' });
const codeRoot = resolve(import.meta.dirname, '..');

/** A file that ships with the code, such as `experiments/presets`. */
export function bundledPath(...parts: string[]): string {
  return join(codeRoot, ...parts);
}

/** A module to start as a process, such as `core/training/main`: TypeScript in a checkout, JavaScript once built. */
export function entryPoint(module: string): string {
  return bundledPath(module + extname(import.meta.filename));
}

/** A place in the user's cache, which all workspaces share. */
export function cachePath(...parts: string[]): string {
  return resolve(process.env.SPANLAB_CACHE || userFolders.cache, ...parts);
}

export function defaultWorkspace(): string {
  return resolve(process.env.SPANLAB_HOME || userFolders.data);
}

/** The Node that runs trainers and workers. Inside Electron this process's own program is not one. */
export function nodeExecutable(): string {
  return process.env.SPANLAB_NODE || process.execPath;
}
