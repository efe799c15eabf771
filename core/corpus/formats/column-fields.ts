import Papa from 'papaparse';
import { isMarked } from '../tags.ts';

/** How the lines of a file are cut into fields. */
export interface Dialect {
  /** Set for a spreadsheet's file, whose fields may be empty or in quotes, and keep their places. */
  delimiter?: string;
  /** Whether tabs separate the fields, so that a token or a type may have spaces in it. */
  tabbed: boolean;
}

export function splitAtBlanks(line: string): string[] {
  return line.split(/[ \t]+/).filter(Boolean);
}

function unpadded(field: string): string {
  return field.replaceAll(/^ +|(?<! ) +$/g, '');
}

export function splitAtTabs(line: string): string[] {
  return line.split('\t').map(unpadded).filter(Boolean);
}

/** A line is parsed alone, so that a quotation mark which a script wrote bare swallows no other line. */
export function splitCells(line: string, delimiter: string): string[] {
  const parsed = line.includes('"') ? Papa.parse<string[]>(line, { delimiter, newline: '\n' }) : undefined;
  return (parsed?.errors.length === 0 ? parsed.data[0]! : line.split(delimiter)).map(unpadded);
}

/** A spreadsheet writes a quotation mark as four of them, and some quote every tag too. */
function isQuoted(lines: string[]): boolean {
  const fields = new Set(lines.flatMap(splitAtBlanks));
  return !fields.has('"') && (fields.has('""""') || (fields.has('"O"') && !fields.has('O')));
}

/** Elsewhere, tabs in a row only line the columns up. */
function hasEmptyCells(lines: string[]): boolean {
  const rows = lines.map((line) => line.split('\t'));
  const isPartlyEmpty = (column: number): boolean =>
    rows.some((row) => row[column]) && rows.some((row) => !row[column]);
  return (
    rows.every(({ length }) => length === rows[0]!.length) &&
    rows[0]!.some((_, column) => isPartlyEmpty(column))
  );
}

function setsTagApart(mark: string, line: string): boolean {
  if (line.includes('\t') || !line.includes(mark)) return false;
  const cells = splitCells(line, mark).filter(Boolean);
  return cells.length > 1 && cells.some((cell) => cell === 'O' || isMarked(cell));
}

/** Works out the dialect from the first lines that are not blank. There must be one. */
export function dialectOf(lines: string[]): Dialect {
  const share = (test: (line: string) => boolean): number => lines.filter(test).length / lines.length;
  const tabbed = share((line) => splitAtTabs(line).length === splitAtBlanks(line).length) >= 0.25;
  const mark = [',', ';'].find((each) => share((line) => setsTagApart(each, line)) > 0.5);
  if (mark) return { tabbed, delimiter: mark };
  if (hasEmptyCells(lines)) return { tabbed, delimiter: '\t' };
  return isQuoted(lines) ? { tabbed, delimiter: tabbed ? '\t' : ' ' } : { tabbed };
}

export function fieldsOf(line: string, { delimiter, tabbed }: Dialect): string[] {
  if (delimiter) return splitCells(line, delimiter);
  const atTabs = splitAtTabs(line);
  return tabbed && atTabs.length > 1 ? atTabs : splitAtBlanks(line);
}

export function isBlank(line: string, { delimiter }: Dialect): boolean {
  return delimiter ? line.split(delimiter).every((cell) => /^("")?$/.test(cell.trim())) : !/\S/.test(line);
}
