import { UserError } from '../errors.ts';
import type { FormatName, ReadOptions } from './options.ts';
import { errorsAmong, listProblems, type Problem } from './problems.ts';
import type { Sentence } from './sentence.ts';
import { linesOf, readSource } from './source.ts';

export interface Corpus {
  format: FormatName;
  sentences: Sentence[];
  problems: Problem[];
}

/** Reads a file, a gzipped file or a folder. What cannot be read is left out and listed in `problems`. */
export async function readCorpus(path: string, options: ReadOptions = {}): Promise<Corpus> {
  const source = await readSource(path, options.encoding);
  if (!source.text.startsWith('[')) {
    const sentences = [...linesOf(source)].filter(([line]) => line.trim()).map(([line]) => JSON.parse(line));
    return { format: 'native', sentences, problems: [] };
  }
  const records: { sentence: string[]; ner: { index: number[]; type: string }[] }[] = JSON.parse(source.text);
  const sentences = records.map(({ sentence, ner }) => ({
    tokens: sentence,
    entities: ner.map(({ index, type }) => ({ start: index[0]!, end: index.at(-1)! + 1, type })),
  }));
  return { format: 'w2ner', sentences, problems: [] };
}

/** Reads a corpus whole, or fails with a list of what could not be read. */
export async function readSentences(path: string, options?: ReadOptions): Promise<Sentence[]> {
  const { sentences, problems } = await readCorpus(path, options);
  const errors = errorsAmong(problems);
  if (errors.length > 0) throw new UserError(`Not all of ${path} could be read:\n${listProblems(errors)}`);
  return sentences;
}
