import type { CorpusFile, Format } from '../corpus-file.ts';
import { quote } from '../problems.ts';
import type { Sentence } from '../sentence.ts';
import { linesOf } from '../source.ts';
import { decodeTags, parseCell, type Cell } from '../tags.ts';
import { DOCUMENT_START, fieldsOf, rolesOf, splitAtSpaces, type Roles } from './column-roles.ts';

interface Row {
  token: string;
  /** One for each column of tags. Rows may have fewer layers than others, or more. */
  cells: Cell[];
  number?: number;
}

/** A line is a row, or else this says why it is not. */
type Parsed = Row | { fault: string };

const CACHED_LINES = 100_000;

function parseFields(fields: string[], { width, numbered, token, tags, scheme }: Roles): Parsed {
  if (fields.length <= Math.max(token, tags[0] ?? 0))
    return { fault: `It has ${fields.length} of the ${width} columns.` };
  const further = tags.at(-1) === width - 1 ? fields.slice(width) : [];
  if (further.length > 0 && scheme === 'bare')
    return { fault: `It has ${fields.length} columns, and not ${width}.` };
  const cells: Cell[] = [];
  for (const text of [...tags.flatMap((column) => fields[column] ?? []), ...further]) {
    const cell = parseCell(text, scheme);
    if (!cell) return { fault: `${quote(text)} is not a tag such as O or B-PER.` };
    cells.push(cell);
  }
  return { token: fields[token]!, cells, ...(numbered && { number: Number(fields[0]) }) };
}

function parseLine(line: string, roles: Roles): Parsed {
  const fields = fieldsOf(line);
  // In files of characters, a space in the text is a token, and its line looks like one without a token.
  const gap = roles.token === 0 ? /^[ \t]/ : /^\S+(\t *\t| {3})/;
  if (fields.length === roles.width - 1 && gap.test(line)) fields.splice(roles.token, 0, ' ');
  const parsed = parseFields(fields, roles);
  if ('token' in parsed && fields.length >= roles.width) return parsed;
  const atSpaces = parseFields(splitAtSpaces(line), roles);
  return 'token' in atSpaces ? atSpaces : parsed;
}

function readRows(file: CorpusFile, roles: Roles): Sentence[] {
  const sentences: Sentence[] = [];
  let rows: Row[] = [];
  let names: { id?: string; doc?: string } = {};

  const endSentence = (): void => {
    if (rows.length === 0) return;
    const layers = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
    const entities = Array.from({ length: layers }, (_, layer) =>
      decodeTags(rows.map(({ cells }) => cells[layer] ?? [])),
    );
    sentences.push({ tokens: rows.map(({ token }) => token), entities: entities.flat(), ...names });
    rows = [];
    names = names.doc === undefined ? {} : { doc: names.doc };
  };
  const readComment = (line: string): void => {
    const [, key, value] = /^#\s*(newdoc id|doc_id|sent_id)\s*=\s*(\S.*)$/.exec(line.trim()) ?? [];
    if (key) names = { ...names, [key === 'sent_id' ? 'id' : 'doc']: value };
  };

  // Most lines of a large file have been seen before, and sharing their rows saves both time and memory.
  const known = new Map<string, Parsed>();
  let isFirst = true;
  for (const [line, number] of linesOf(file)) {
    if (!/\S/.test(line)) {
      endSentence();
      continue;
    }
    if (line[0] === '-' && DOCUMENT_START.test(line)) {
      endSentence();
      names = { doc: `line ${number}` };
      continue;
    }
    if (known.size > CACHED_LINES) known.clear();
    let row = known.get(line);
    if (!row) known.set(line, (row = parseLine(line, roles)));
    const isRow =
      'token' in row && !Number.isNaN(row.number) && !(line.startsWith('# ') && /^# \S+ = /.test(line));
    if (isRow) {
      const { number: position, cells } = row as Row;
      if (position !== undefined && position <= 1 && position <= (rows.at(-1)?.number ?? -1)) endSentence();
      if (cells.length < roles.tags.length)
        file.log.count(`line ${number}`, 'A line lacks its last tags, which were taken to be O.');
      rows.push(row as Row);
    } else if (line.trimStart().startsWith('#') && (rows.length === 0 || roles.numbered)) readComment(line);
    else if (roles.numbered && /^\d+-\d+\s/.test(line)) continue;
    else if (isFirst && isHeading(line))
      file.log.warn(`line ${number}`, 'This line was taken for the names of the columns.');
    else
      file.log.error(
        `line ${number}`,
        `${quote(line)} cannot be read. ${'fault' in row ? row.fault : 'It has no number.'}`,
      );
    isFirst = false;
  }
  endSentence();
  return sentences;
}

function isHeading(line: string): boolean {
  return splitAtSpaces(line).some((name) => /^(token|word|text|form)s?$/i.test(name));
}

/** A token a line and a blank line between sentences, with any scheme of tags and any number of layers. */
export const columns: Format = {
  name: 'columns',
  records: 'paragraph',
  recognises: (file) => rolesOf(file) !== undefined,
  read(file) {
    const roles = rolesOf(file);
    if (!roles) {
      file.log.error(
        undefined,
        'No column holds tags such as O and B-PER. Name the columns with --tag-columns.',
      );
      return [];
    }
    for (const column of roles.passedOver) {
      file.log.warn(
        undefined,
        `Column ${column + 1} was taken for chunks or remarks. If it holds entities, pass --tag-columns.`,
      );
    }
    return readRows(file, roles);
  },
};
