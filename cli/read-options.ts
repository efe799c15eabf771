import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  ENDS,
  FORMAT_NAMES,
  OFFSET_UNITS,
  readOptionsSchema,
  type ReadOptions,
} from '../core/corpus/options.ts';

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function column(text: string): number {
  if (!/^\s*[1-9]\d{0,3}\s*$/.test(text)) throw new InvalidArgumentError('Columns are counted from 1.');
  return Number(text);
}

/** The flags of every command that reads a corpus. */
export function addReadOptions(command: Command): Command {
  return command
    .optionsGroup("Where a corpus's content does not tell:")
    .addOption(new Option('--format <name>', 'the layout').choices(FORMAT_NAMES))
    .addOption(new Option('--ends <kind>', "whether an entity's end is its last place").choices(ENDS))
    .addOption(new Option('--offsets <unit>', 'what offsets count').choices(OFFSET_UNITS))
    .option('--labels <file>', 'the names of numbered labels')
    .option('--token-column <number>', 'the column of tokens, counted from 1', column)
    .option('--tag-columns <numbers>', 'the columns of entity tags, such as 3,4', (text) =>
      text.split(',').map(column),
    )
    .option('--encoding <name>', 'the text encoding (default: utf-8)')
    .optionsGroup('Options:');
}

export function readOptionsOf(flags: object): ReadOptions {
  return readOptionsSchema.strip().parse(flags);
}
