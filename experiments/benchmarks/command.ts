import { execFile, type PromiseWithChild } from 'node:child_process';
import { promisify } from 'node:util';
import { bundledPath } from '../../core/paths.ts';

export const SPANLAB = bundledPath('bin', 'spanlab.js');

/** Starts the command as a user would, in a process of its own. */
export function startSpanlab(workspace: string, ...args: string[]): PromiseWithChild<{ stdout: string }> {
  return promisify(execFile)(process.execPath, [SPANLAB, '--workspace', workspace, ...args], {
    maxBuffer: Infinity,
  });
}

/** Trains a preset, and returns the run's id. */
export async function train(workspace: string, preset: string, ...flags: string[]): Promise<string> {
  const { stdout } = await startSpanlab(workspace, '--json', 'train', preset, ...flags);
  return (JSON.parse(stdout) as { run: string }).run;
}

export function sets(settings: Record<string, string | number>): string[] {
  return Object.entries(settings).map(([path, value]) => `--set=${path}=${value}`);
}

export async function secondsFor(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
