import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { table } from '../../cli/output.ts';
import { bundledPath } from '../../core/paths.ts';
import { Lab } from './lab.ts';

test('every command has its help, and a place in the manual', async () => {
  const lab = new Lab();
  const { stdout } = await lab.start('--help').ended;
  const commands = [...stdout.matchAll(/^ {2}(\w+) /gm)].map(([, name]) => name!);
  expect(commands).toEqual(expect.arrayContaining(['train', 'runs', 'predict']));
  const manual = readFileSync(bundledPath('docs', 'cli.md'), 'utf8');
  for (const command of commands) {
    expect(manual).toContain(command === 'open' ? '`spanlab`' : `\`spanlab ${command}`);
    const help = await lab.start('help', command).ended;
    expect(help, help.stderr).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`spanlab ${command}`),
    });
  }
});

test('a mistake gets a plain message', async () => {
  const lab = new Lab();
  expect(await lab.error('trian')).toContain('Did you mean train?');
  expect(await lab.error('resume', 'nothing', '--json')).toMatch(/^error: There is no run "nothing".*\n$/);
});

test("a table aligns figures, and passes none of users' text to the terminal as a command", () => {
  expect(
    table(
      ['Name', 'F1'],
      [
        ['a\u001B[2J\nb', '9.50'],
        ['c', '81.40'],
      ],
    ).split('\n'),
  ).toEqual(['Name        F1', 'a [2J b   9.50', 'c        81.40']);
});
