import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { UserError } from '../errors.ts';

export interface ToolOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Hears both output streams. */
  onLine?: (line: string) => void;
}

const LINES_IN_ERROR = 8;

/** Runs a program to its end, with no shell, and gives its standard output. Failure quotes its last words. */
export async function runTool(program: string, args: string[], options: ToolOptions = {}): Promise<string> {
  const { onLine, ...rest } = options;
  const child = spawn(program, args, { ...rest, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  const output: string[] = [];
  createInterface(child.stdout).on('line', (line) => {
    output.push(line);
    onLine?.(line);
  });
  const errors: string[] = [];
  createInterface(child.stderr).on('line', (line) => {
    errors.push(line);
    onLine?.(line);
  });

  const [status, signal] = await once(child, 'close');
  if (status === 0) return output.join('\n');
  const lastWords = (errors.length > 0 ? errors : output).filter(Boolean).slice(-LINES_IN_ERROR);
  if (signal || lastWords.length === 0)
    lastWords.push(`${basename(program)} ended with ${signal ?? `status ${status}`}.`);
  throw new UserError(lastWords.join('\n'));
}

/** The first of the programs that is there and accepts `args`. */
export async function firstWorking(
  programs: string[],
  args: string[],
  cwd?: string,
): Promise<string | undefined> {
  for (const program of programs) {
    try {
      await runTool(program, args, { cwd });
      return program;
    } catch {
      continue;
    }
  }
  return undefined;
}
