import { expect, test } from 'vitest';
import { table } from '../../cli/output.ts';
import { bundledPath } from '../../core/paths.ts';
import { Lab } from './lab.ts';

test('help lists the commands, and the options of one', async () => {
  const lab = new Lab();
  expect((await lab.start('--help').ended).stdout).toMatch(/^ {2}train +Train a model/m);
  expect((await lab.start('help', 'train').ended).stdout).toContain('--set <path=value>');
});

test('a mistake gets a plain message', async () => {
  const lab = new Lab();
  expect(await lab.error('trian')).toContain('Did you mean train?');
  expect(await lab.error('resume', 'nothing', '--json')).toMatch(/^error: There is no run "nothing".*\n$/);
});

test.skipIf(process.platform === 'win32')(
  'a command goes on when the reader of its progress has left',
  async () => {
    const lab = new Lab();
    lab.through = ['bash', '-c', '"$@" 2> >(exit)', 'bash'];
    const train = bundledPath('experiments', 'sample', 'dev.jsonl');
    expect(await lab.json('data', 'import', 'mine', '--train', train)).toMatchObject({ name: 'mine' });
  },
);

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
