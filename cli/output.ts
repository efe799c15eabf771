import type { Command } from 'commander';
import { plainText } from '../core/format.ts';
import { clearProgress } from './progress.ts';

/** Writes a command's result to standard output: `value` under `--json`, and otherwise its text. */
export function print(command: Command, value: unknown, text: () => string): void {
  clearProgress();
  process.stdout.write(`${command.optsWithGlobals().json ? JSON.stringify(value, null, 2) : text()}\n`);
}

/** Rows in aligned columns. A column of figures is aligned to the right. */
export function table(header: string[], rows: (string | number)[][]): string {
  const lines = [header, ...rows].map((row) => row.map((cell) => plainText(String(cell))));
  const columns = header.map((_, column) => ({
    width: lines.reduce((width, line) => Math.max(width, line[column]?.length ?? 0), 0),
    figures: lines.slice(1).every((line) => /^[-–+\d.,/% ]*$/.test(line[column] ?? '')),
  }));
  const pad = (cell: string, column: number): string =>
    columns[column]!.figures ? cell.padStart(columns[column]!.width) : cell.padEnd(columns[column]!.width);
  return lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n');
}
