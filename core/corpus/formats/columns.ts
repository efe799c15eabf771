import type { CorpusFile, Format } from '../corpus-file.ts';
import { quote } from '../problems.ts';
import type { Sentence } from '../sentence.ts';
import { linesOf } from '../source.ts';
import { decodeTags, parseCell, type Cell } from '../tags.ts';
import { isBlank, splitAtBlanks, splitAtTabs, splitCells } from './column-fields.ts';
import { COMMENT, DOCUMENT_START, rolesOf, type Roles } from './column-roles.ts';

interface Row {
  token: string;
  /** One for each column of tags. Rows may have fewer layers than others, or more. */
  cells: Cell[];
  number?: number;
  /** The name of its sentence, or nothing. */
  sentence: string;
}

/** A line is a row, or else this says why it is not. */
type Parsed = Row | { fault: string };

const CACHED_LINES = 100_000;
const MULTIWORD = /^\d+-\d+\s/;

function parseFields(fields: string[], roles: Roles): Parsed {
  const { width, delimiter, numbered, names, token, tags, scheme, spellsOutside } = roles;
  if (fields.length <= Math.max(token, tags[0] ?? 0))
    return { fault: `It has ${fields.length} of the ${width} columns.` };
  if (spellsOutside && fields[tags[0]!] === '') return { fault: 'It has no tag.' };
  if (numbered && !/^\d+$/.test(fields[0]!)) return { fault: 'It does not start with a number.' };
  const further = tags.at(-1) === width - 1 ? fields.slice(width) : [];
  // Past a comma that a script did not put in quotes, every field is in the wrong place.
  if (delimiter ? fields.slice(width).some(Boolean) : further.length > 0 && scheme === 'bare')
    return { fault: `It has ${fields.length} columns, and not ${width}.` };
  const cells: Cell[] = [];
  for (const text of [...tags.flatMap((column) => fields[column] ?? []), ...further]) {
    const cell = parseCell(text, scheme);
    if (!cell) return { fault: `${quote(text)} is not a tag such as O or B-PER.` };
    cells.push(cell);
  }
  return {
    token: fields[token] || ' ',
    cells,
    number: numbered ? Number(fields[0]) : undefined,
    sentence: names.map((column) => fields[column]).join(''),
  };
}

function parseLine(line: string, roles: Roles): Parsed {
  if (/^# [^\t]+ = /.test(line)) return { fault: 'A comment belongs before its sentence.' };
  if (roles.delimiter) return parseFields(splitCells(line, roles.delimiter), roles);
  // In files of characters, a space in the text is a token, and its line looks like one without a token.
  const gap = roles.token === 0 ? /^[ \t]/ : /^\S+(\t *\t| {3})/;
  const parse = (fields: string[]): Parsed => {
    const lacksToken = fields.length === roles.width - 1 && gap.test(line);
    return parseFields(lacksToken ? fields.toSpliced(roles.token, 0, ' ') : fields, roles);
  };
  const [atTabs, atSpaces] = [splitAtTabs(line), splitAtBlanks(line)];
  const [first, second] =
    roles.tabbed && atTabs.length >= roles.width ? [atTabs, atSpaces] : [atSpaces, atTabs];
  const parsed = parse(first);
  if ('token' in parsed) return parsed;
  const other = parse(second);
  return 'token' in other ? other : parsed;
}

function isHeading(line: string): boolean {
  // Excel can name its delimiter in a first line.
  return /(^|[\s,;"])(token|word|text|form)s?($|[\s,;"])|^sep=.$/i.test(line);
}

/** Among bare types, `word label` would also pass for a row. */
function namesTags(line: string): boolean {
  return isHeading(line) && /[\s,;"_](tag|label|ner|entity|type|class)s?($|[\s,;"])/i.test(line);
}

/** Gathers rows into sentences. */
class Gatherer {
  readonly sentences: Sentence[] = [];
  rows: Row[] = [];
  /** The document lasts until the next is named, and the id for one sentence. */
  names: { id?: string; doc?: string } = {};

  endSentence(): void {
    const { rows, names } = this;
    if (rows.length === 0) return;
    const layers = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
    const entities = Array.from({ length: layers }, (_, layer) =>
      decodeTags(rows.map(({ cells }) => cells[layer] ?? [])),
    );
    this.sentences.push({ tokens: rows.map(({ token }) => token), entities: entities.flat(), ...names });
    this.rows = [];
    this.names = names.doc === undefined ? {} : { doc: names.doc };
  }

  readComment(line: string): void {
    const [, key, value] = /^#\s*(newdoc id|doc_id|sent_id)\s*=\s*(\S.*)$/.exec(line.trim()) ?? [];
    if (key) this.names[key === 'sent_id' ? 'id' : 'doc'] = value;
  }
}

function readRows(file: CorpusFile, roles: Roles): Sentence[] {
  const { log } = file;
  const gatherer = new Gatherer();
  let previous: Row | undefined;
  let sentence: string | undefined;

  const addRow = (row: Row, line: number): void => {
    if (row.sentence && row.sentence !== sentence) {
      gatherer.endSentence();
      sentence = row.sentence;
    }
    if (row.number !== undefined && previous) {
      if (row.number <= Math.min(1, previous.number!)) gatherer.endSentence();
      else if (gatherer.rows.length === 0 && row.number === previous.number! + 1) {
        log.count(
          `line ${line}`,
          'The numbers run on after a blank line, which was taken to end the sentence.',
        );
      }
    }
    if (row.cells.length < roles.tags.length)
      log.count(`line ${line}`, 'A line lacks its last tags, which were taken to be O.');
    gatherer.rows.push((previous = row));
  };

  const explain = (line: string, number: number, fault: string): void => {
    // `#` starts a comment only where the line is no row, since it is also a token.
    if (COMMENT.test(line) && (gatherer.rows.length === 0 || roles.numbered)) gatherer.readComment(line);
    else if (!previous && isHeading(line))
      log.warn(`line ${number}`, 'This line was taken for the names of the columns.');
    else if (!(roles.numbered && MULTIWORD.test(line)))
      log.error(`line ${number}`, `${quote(line)} cannot be read. ${fault}`);
  };

  // Most lines of a large file have been seen before, and sharing their rows saves both time and memory.
  const known = new Map<string, Parsed>();
  for (const [line, number] of linesOf(file)) {
    let parsed = known.get(line);
    if (!parsed && (isBlank(line, roles) || DOCUMENT_START.test(line))) {
      gatherer.endSentence();
      if (DOCUMENT_START.test(line)) gatherer.names = { doc: `line ${number}` };
      continue;
    }
    if (known.size > CACHED_LINES) known.clear();
    if (!parsed) known.set(line, (parsed = parseLine(line, roles)));
    if (!previous && roles.scheme === 'bare' && namesTags(line)) parsed = { fault: '' };
    if ('token' in parsed) addRow(parsed, number);
    else explain(line, number, parsed.fault);
  }
  gatherer.endSentence();
  return gatherer.sentences;
}

/** A token a line and a blank line between sentences, with any scheme of tags and any number of layers. */
export const columns: Format = {
  name: 'columns',
  records: 'paragraph',
  recognises: (file) => rolesOf(file) !== undefined,
  settle(head) {
    const { token, tags } = rolesOf(head) ?? {};
    return tags?.length ? { tokenColumn: token! + 1, tagColumns: tags.map((column) => column + 1) } : {};
  },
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
