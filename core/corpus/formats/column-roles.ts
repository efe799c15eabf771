import type { CorpusFile } from '../corpus-file.ts';
import { linesOf } from '../source.ts';
import { isOutside, parseCell, type Scheme } from '../tags.ts';

/** What the columns of a file hold, counted from 0. */
export interface Roles {
  width: number;
  /** Whether the first column numbers the tokens of each sentence. */
  numbered: boolean;
  token: number;
  tags: number[];
  scheme: Scheme;
  /** Columns that hold tags which are not taken for entities. */
  passedOver: number[];
}

const SAMPLE_ROWS = 20_000;
const PHRASE = /^[BIES]-(NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP|NC|VC|PC)$/;

export const DOCUMENT_START = /^-DOCSTART-/i;

export function splitAtSpaces(line: string): string[] {
  return line.split(/[ \t]+/).filter(Boolean);
}

/** Where tabs separate the fields, a token or a type may have spaces in it. */
export function fieldsOf(line: string): string[] {
  const fields = line
    .split('\t')
    .map((field) => field.replaceAll(/^ +|(?<! ) +$/g, ''))
    .filter(Boolean);
  return fields.length > 1 ? fields : splitAtSpaces(line);
}

function share(values: string[], test: (value: string, row: number) => boolean): number {
  return values.filter(test).length / values.length;
}

function commonest<T>(values: T[]): T | undefined {
  return [...Map.groupBy(values, (value) => value)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

function isNumbering(values: string[]): boolean {
  const follows = (value: string, row: number): boolean =>
    /^(0|1|\d+[-.]\d+)$/.test(value) || Number(value) === Number.parseInt(values[row - 1] ?? '') + 1;
  return share(values, follows) > 0.8;
}

/** Works out the roles from the first rows, or finds that this is no file of columns. */
export function rolesOf(file: CorpusFile): Roles | undefined {
  const { tagColumns, tokenColumn } = file.options;
  const lines = linesOf(file)
    .map(([line]) => line)
    .filter((line) => /\S/.test(line) && !DOCUMENT_START.test(line))
    .take(SAMPLE_ROWS)
    .toArray();
  const uncommented = lines.filter((line) => !line.trimStart().startsWith('#'));
  const rows = (uncommented.length > 0 ? uncommented : lines).map(fieldsOf);
  const width = commonest(rows.map((row) => row.length)) ?? 0;
  // Tokens without any tags can still be predicted on, once the user says that this is what they are.
  const needsTags = !(file.options.forPrediction && file.options.format);
  if (width < (needsTags ? 2 : 1)) return undefined;
  const columns = Array.from({ length: Math.min(width, 200) }, (_, column) =>
    rows.flatMap((row) => (row.length >= width ? row[column]! : [])),
  );
  const all = [...columns.keys()];

  const holds = (test: (value: string) => boolean, least: number) => (column: number) =>
    share(columns[column]!, test) >= least;
  const isTag = (value: string): boolean => parseCell(value, 'marked') !== undefined;
  const isMarked = (value: string): boolean => !isOutside(value) && isTag(value);
  const hasMarks = (column: number): boolean =>
    columns[column]!.some((value) => isMarked(value) && (value.length > 1 || columns[column]!.includes('O')));
  const isBare = (column: number): boolean =>
    !hasMarks(column) && holds((value) => value === 'O', 0.3)(column);
  const numbered = width > 2 && isNumbering(columns[0]!);
  const tagLike = all.filter((column) => isBare(column) || (hasMarks(column) && holds(isTag, 0.5)(column)));
  const token = tokenColumn
    ? tokenColumn - 1
    : (all.find((column) => column >= Number(numbered) && !tagLike.includes(column)) ?? 0);

  // Chunks are not entities. Nor is a column of dashes beside one of Os: that is a remark, as in Universal NER.
  const candidates = tagLike.filter((column) => column !== token);
  const isChunks = (column: number): boolean =>
    share(columns[column]!.filter(isMarked), (value) => PHRASE.test(value)) > 0.9;
  const preferring = (chosen: number[], test: (column: number) => boolean): number[] =>
    chosen.some(test) ? chosen.filter(test) : chosen;
  const unchunked = preferring(candidates, (column) => !isChunks(column));
  const found = preferring(unchunked, (column) => !holds((value) => value === '-', 0.5)(column));
  const tags = tagColumns?.map((column) => column - 1) ?? found;
  if (tags.length === 0 && needsTags) return undefined;
  const isPlain = (column: number): boolean =>
    columns[column] !== undefined && !hasMarks(column) && !columns[column].every(isOutside);
  return {
    width,
    numbered: numbered && token > 0,
    token,
    tags,
    scheme:
      tags.some(isPlain) && !tags.some((column) => columns[column] && hasMarks(column)) ? 'bare' : 'marked',
    passedOver: tagColumns ? [] : candidates.filter((column) => !tags.includes(column)),
  };
}
