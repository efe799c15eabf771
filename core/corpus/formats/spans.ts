import type { CorpusFile, Format } from '../corpus-file.ts';
import {
  asList,
  asObject,
  asOffset,
  asRange,
  asText,
  asTokens,
  asType,
  firstOf,
  isObject,
  isText,
  namesOf,
  type Json,
} from '../fields.ts';
import { givenLabels } from '../labels.ts';
import type { Expectation } from '../offsets/convention.ts';
import type { Draft, Mention } from '../offsets/draft.ts';
import { resolveDrafts, type Cutting } from '../offsets/resolve.ts';
import { RecordError } from '../problems.ts';
import type { Sentence } from '../sentence.ts';
import { tokenFieldsOf } from './token-fields.ts';

/** The names that projects give to the same things. */
const KEYS = {
  tokens: ['tokens', 'words', 'token', 'sentence', 'text'],
  text: ['text', 'sentence', 'content', 'context', 'data'],
  entities: [
    'entities',
    'entity_mentions',
    'spans',
    'ner',
    'label',
    'labels',
    'annotations',
    'entity_list',
    'mentions',
    'golden-entity-mentions',
  ],
  start: ['start', 'start_offset', 'start_idx', 'start_index', 'start_pos', 'begin'],
  end: ['end', 'end_offset', 'end_idx', 'end_index', 'end_pos'],
  range: ['span', 'position', 'offset', 'offsets'],
  type: ['entity_type', 'entity-type', 'type', 'label', 'labels', 'tag', 'category'],
  words: ['text', 'entity', 'mention'],
} as const;

/** Other projects may mean something else by these keys, so a fault in them is no error. */
const FOREIGN_FIELD = '"heads" or "offsets" is not as the native format has it, and was left out.';

/** `[start, end, type]`, or the same with the type first. */
function mentionInList(list: unknown[]): Mention {
  const typeFirst = isText(list[0]) && !/^\d+$/.test(list[0]);
  const [start, end, type] = typeFirst ? [list[1], list[2], list[0]] : list;
  return {
    type: asType(type),
    ranges: [[asOffset(start, "An entity's start"), asOffset(end, "An entity's end")]],
  };
}

/** One mention for each of the entry's types. */
function mentionsIn(entry: unknown): Mention[] {
  if (Array.isArray(entry)) return [mentionInList(entry)];
  const fields = asObject(entry, 'An entity');
  const pair = firstOf(fields, KEYS.start) === undefined ? firstOf(fields, KEYS.range) : undefined;
  const ranges: Mention['ranges'] =
    Array.isArray(fields.fragments) && fields.fragments.length > 0
      ? fields.fragments.map((part) => asRange(part, 'a fragment'))
      : [
          pair
            ? asRange(pair, 'an entity')
            : [
                asOffset(firstOf(fields, KEYS.start), "An entity's start"),
                asOffset(firstOf(fields, KEYS.end), "An entity's end"),
              ],
        ];
  const types = [firstOf(fields, KEYS.type)].flat();
  if (types.length === 0) throw new RecordError('An entity has no type.');
  const text = firstOf(fields, KEYS.words, isText) as string | undefined;
  return types.map((type) => ({ type: asType(type), ranges, text }));
}

/** Reads a list of entities. One that is broken is logged, and costs the others nothing. */
export function readMentions(entries: unknown[], where: string, { log }: CorpusFile): Mention[] {
  return entries.flatMap((entry) => log.attempt(where, () => mentionsIn(entry)) ?? []);
}

function contentOf(record: Json): Pick<Draft, 'tokens' | 'text'> {
  const tokens = firstOf(record, KEYS.tokens, Array.isArray);
  const text = firstOf(record, KEYS.text, isText);
  if (tokens === undefined) return { text: asText(text, '"text" or "tokens"') };
  const words = asList(tokens, '"tokens"').map((token) => (isObject(token) ? token.text : token));
  return { tokens: asTokens(words, '"tokens"'), text: text as string | undefined };
}

function entriesOf(record: Json): unknown[] {
  const isStructured = (value: unknown): boolean =>
    Array.isArray(value) && value.some((item) => typeof item === 'object');
  // A list of plain labels classifies the whole text, except under the key that can only mean entities.
  return asList(firstOf(record, KEYS.entities, isStructured) ?? record.entities ?? [], '"entities"');
}

export function draftOf(record: Json, where: string, file: CorpusFile): Draft {
  const content = contentOf(record);
  return {
    where,
    ...content,
    mentions: readMentions(entriesOf(record), where, file),
    ...namesOf(record),
    ofTokens:
      content.tokens &&
      tokenFieldsOf(record, content.tokens.length, (read) => file.log.attempt(where, read, FOREIGN_FIELD)),
  };
}

/** Gives the first draft of each key the mentions of the later ones. A draft without a key stays alone. */
export function mergeDrafts(
  { log }: CorpusFile,
  drafts: Draft[],
  keyOf: (draft: Draft) => string | undefined,
  warning: string,
): Draft[] {
  return Array.from(Map.groupBy(drafts, (draft) => keyOf(draft) ?? draft).values(), (copies) => {
    for (const { where } of copies.slice(1)) log.count(where, warning);
    const mentions = copies.flatMap(({ where, mentions: own }) =>
      own.map((mention) => ({ where, ...mention })),
    );
    return { ...copies[0]!, mentions };
  });
}

/** Names numbered types from `--labels`. Without it the numbers are the types. */
async function nameTypes(drafts: Draft[], file: CorpusFile): Promise<void> {
  const names = await givenLabels(file);
  const mentions = drafts.flatMap((draft) => draft.mentions);
  for (const mention of mentions) mention.type = names?.get(mention.type) ?? mention.type;
  if (mentions.some(({ type }) => /^\d+$/.test(type))) {
    file.log.warn(undefined, 'Some types are numbers. To name them, pass a file of labels with --labels.');
  }
}

/** Reads records that hold tokens or text, and a list of spans. Several layouts are no more than that. */
export async function readSpanLists(
  file: CorpusFile,
  expected: Expectation,
  cutting?: Cutting,
): Promise<Sentence[]> {
  const drafts = file.readRecords((record, where) => [draftOf(record, where, file)]);
  await nameTypes(drafts, file);
  return resolveDrafts(file, drafts, expected, cutting);
}

function hasTokens(file: CorpusFile): boolean {
  return file.objects().some((record) => firstOf(record, KEYS.tokens, Array.isArray) !== undefined);
}

/** Any other JSON of that kind. With no layout to go by, the file must show its convention itself. */
export const spans: Format = {
  name: 'spans',
  records: 'line',
  recognises: (file) =>
    hasTokens(file) || file.objects().some((record) => firstOf(record, KEYS.text, isText) !== undefined),
  read: (file) =>
    readSpanLists(file, {
      offsets: hasTokens(file) ? 'tokens' : 'characters',
      ends: 'exclusive',
      certainty: 'unknown',
    }),
};
