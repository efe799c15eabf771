import type { CorpusFile } from '../corpus-file.ts';
import { LIMITS } from '../limits.ts';
import { linesOf } from '../source.ts';
import { isOutside, parseCell, type Scheme } from '../tags.ts';

/** What the columns of a file hold, counted from 0. */
export interface Roles {
  width: number;
  /** Whether the first column numbers the tokens of each sentence. */
  numbered: boolean;
  /** Whether tabs separate the fields, so that a token or a type may have spaces in it. */
  tabbed: boolean;
  /** Whether a spreadsheet has put fields in quotes. */
  quoted: boolean;
  token: number;
  tags: number[];
  scheme: Scheme;
  /** Columns that hold tags which are not taken for entities. */
  passedOver: number[];
}

const SAMPLE_ROWS = 20_000;
const MOST_BARE_TYPES = 200;
const MOST_COLUMNS = 2 * LIMITS.nesting;
const PHRASE = /^[BIES]-(NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP|NC|VC|PC)$/;

export const DOCUMENT_START = /^-DOCSTART-/i;

export function splitAtSpaces(line: string): string[] {
  return line.split(/[ \t]+/).filter(Boolean);
}

export function splitAtTabs(line: string): string[] {
  return line
    .split('\t')
    .map((field) => field.replaceAll(/^ +|(?<! ) +$/g, ''))
    .filter(Boolean);
}

export function unquote(field: string): string {
  return /^".+"$/.test(field) ? field.slice(1, -1).replaceAll('""', '"') : field;
}

/** A spreadsheet writes a quotation mark as four of them, and some quote every tag too. */
function isQuoted(fields: string[]): boolean {
  return (
    !fields.includes('"') && (fields.includes('""""') || (fields.includes('"O"') && !fields.includes('O')))
  );
}

/** The values in one column of the first rows. */
class Column {
  readonly index: number;
  readonly #values: string[];
  readonly #counts: [value: string, count: number][];

  constructor(index: number, values: string[]) {
    this.index = index;
    this.#values = values;
    this.#counts = countsOf(values);
  }

  #count(test: (value: string) => boolean): number {
    return this.#counts.reduce((sum, [value, count]) => (test(value) ? sum + count : sum), 0);
  }

  #share(test: (value: string) => boolean): number {
    return this.#count(test) / this.#values.length;
  }

  /** Whether it has tags such as `B-PER`. A lone `B` or `I` counts only beside `O`. */
  get hasMarks(): boolean {
    const hasOutside = this.#count((value) => value === 'O') > 0;
    return this.#count((value) => isMarked(value) && (value.length > 1 || hasOutside)) > 0;
  }

  get holdsTags(): boolean {
    if (this.hasMarks) return this.#share((value) => isOutside(value) || isMarked(value)) >= 0.5;
    return this.#share((value) => value === 'O') >= 0.05 && this.#counts.length <= MOST_BARE_TYPES;
  }

  /** Whether it has types without positions, such as `PER`. */
  get isBare(): boolean {
    return !this.hasMarks && this.#share(isOutside) < 1;
  }

  get holdsChunks(): boolean {
    return this.#count((value) => PHRASE.test(value)) > 0.9 * this.#count(isMarked);
  }

  /** Universal NER has a column of remarks, which is mostly dashes and may quote tags. */
  get holdsRemarks(): boolean {
    return this.#share((value) => value === '-') >= 0.5;
  }

  get holdsNumbering(): boolean {
    const follows = (value: string, row: number): boolean =>
      /^(0|1|\d+[-.]\d+)$/.test(value) || Number(value) === Number.parseInt(this.#values[row - 1] ?? '') + 1;
    return this.#values.filter(follows).length > 0.8 * this.#values.length;
  }
}

function isMarked(value: string): boolean {
  return !isOutside(value) && parseCell(value, 'marked') !== undefined;
}

function countsOf<T>(values: T[]): [value: T, count: number][] {
  return Array.from(
    Map.groupBy(values, (value) => value),
    ([value, { length }]) => [value, length],
  );
}

function firstRows(file: CorpusFile): { rows: string[][]; tabbed: boolean } {
  const lines = linesOf(file)
    .map(([line]) => line)
    .filter((line) => /\S/.test(line) && !DOCUMENT_START.test(line))
    .take(SAMPLE_ROWS)
    .toArray();
  const uncommented = lines.filter((line) => !/^\s*"?#/.test(line));
  const splits = (uncommented.length > 0 ? uncommented : lines).map(
    (line) => [splitAtTabs(line), splitAtSpaces(line)] as const,
  );
  const tabbed =
    splits.filter(([atTabs, atSpaces]) => atTabs.length === atSpaces.length).length >= splits.length / 4;
  return {
    rows: splits.map(([atTabs, atSpaces]) => (tabbed && atTabs.length > 1 ? atTabs : atSpaces)),
    tabbed,
  };
}

/** Leaves out the columns that hold something else than entities, unless they are all that there is. */
function entityColumns(candidates: Column[]): Column[] {
  const without = (columns: Column[], test: (column: Column) => boolean): Column[] =>
    columns.every(test) ? columns : columns.filter((column) => !test(column));
  const named = without(
    without(candidates, ({ holdsChunks }) => holdsChunks),
    ({ holdsRemarks }) => holdsRemarks,
  );
  return named.some(({ hasMarks }) => hasMarks) ? named.filter(({ isBare }) => !isBare) : named;
}

/** Works out the roles from the first rows, or finds that this is no file of columns. */
export function rolesOf(file: CorpusFile): Roles | undefined {
  const { tagColumns, tokenColumn, forPrediction, format } = file.options;
  const { rows: written, tabbed } = firstRows(file);
  const quoted = isQuoted(written.flat());
  const rows = quoted ? written.map((row) => row.map(unquote)) : written;
  const width = countsOf(rows.map(({ length }) => length)).sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
  // Tokens without any tags can still be predicted on, once the user says that this is what they are.
  const needsTags = !(forPrediction && format);
  if (width < (needsTags ? 2 : 1) || width > MOST_COLUMNS) return undefined;
  const whole = rows.filter(({ length }) => length >= width);
  const columns = Array.from(
    { length: width },
    (_, index) =>
      new Column(
        index,
        whole.map((row) => row[index]!),
      ),
  );

  const first = Number(width > 2 && columns[0]!.holdsNumbering);
  const tagLike = columns.filter(({ holdsTags }) => holdsTags);
  const token = tokenColumn
    ? tokenColumn - 1
    : (columns.slice(first).find((column) => !tagLike.includes(column))?.index ?? 0);
  const candidates = tagLike.filter(({ index }) => index !== token);
  const tags = tagColumns?.map((column) => column - 1) ?? entityColumns(candidates).map(({ index }) => index);
  if (tags.length === 0 && needsTags) return undefined;
  const chosen = columns.filter(({ index }) => tags.includes(index));
  return {
    width,
    numbered: first === 1 && token > 0,
    tabbed,
    quoted,
    token,
    tags,
    scheme:
      chosen.some(({ isBare }) => isBare) && !chosen.some(({ hasMarks }) => hasMarks) ? 'bare' : 'marked',
    passedOver: tagColumns
      ? []
      : candidates.filter((column) => !chosen.includes(column)).map(({ index }) => index),
  };
}
