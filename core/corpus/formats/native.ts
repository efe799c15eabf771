import type { CorpusFile, Format } from '../corpus-file.ts';
import { entityOver } from '../entities.ts';
import {
  asList,
  asObject,
  asOffset,
  asRange,
  asTokens,
  asType,
  isObject,
  isText,
  namesOf,
  type Json,
} from '../fields.ts';
import { RecordError } from '../problems.ts';
import type { Entity, Sentence } from '../sentence.ts';
import { spans } from './spans.ts';
import { tokenFieldsOf } from './token-fields.ts';

const KEYS_OF_OTHERS = [
  'entity_mentions',
  'ner',
  'ner_tags',
  'tags',
  'label',
  'labels',
  'spans',
  'relations',
];

function readEntity(value: unknown, length: number): Entity {
  const { start, end, type, fragments, score } = asObject(value, 'An entity');
  const span: [number, number] = [asOffset(start, "An entity's start"), asOffset(end, "An entity's end")];
  const ranges = fragments
    ? asList(fragments, '"fragments"').map((part) => asRange(part, 'a fragment'))
    : [span];
  const entity = entityOver(ranges.length > 0 ? ranges : [span], asType(type));
  const name = `The ${entity.type} entity at ${span.join('–')}`;
  if (span[0] === span[1])
    throw new RecordError(`${name} is empty. If ends are inclusive, pass --ends inclusive.`);
  if ([span, ...ranges].some(([from, to]) => from >= to))
    throw new RecordError(`${name} ends before it starts.`);
  if (entity.end > length)
    throw new RecordError(`${name} lies outside the record, which has ${length} tokens.`);
  if (entity.start !== span[0] || entity.end !== span[1])
    throw new RecordError(`${name} does not start and end with its fragments.`);
  return typeof score === 'number' ? { ...entity, score } : entity;
}

function readRecord(record: Json, where: string, { log }: CorpusFile): Sentence {
  const tokens = asTokens(record.tokens, '"tokens"');
  const listed = asList(record.entities ?? [], '"entities"');
  return {
    tokens,
    entities: listed.flatMap((entity) => log.attempt(where, () => readEntity(entity, tokens.length)) ?? []),
    ...namesOf(record),
    ...tokenFieldsOf(record, tokens.length, (read) => log.attempt(where, read)),
  };
}

/** Other projects' records can look much like native ones. These signs give them away. */
function isForeign(record: Json): boolean {
  if (!Array.isArray(record.entities)) return KEYS_OF_OTHERS.some((key) => key in record);
  const differs = (entity: unknown): boolean =>
    Array.isArray(entity) ||
    (isObject(entity) &&
      (('text' in entity && !record.offsets) ||
        (!('type' in entity && 'start' in entity) && Object.keys(entity).length > 2)));
  return 'relations' in record || record.entities.some(differs);
}

/** Spanlab's own records, one a line: tokens, and entities with exclusive ends. */
export const native: Format = {
  name: 'native',
  records: 'line',
  recognises: (file) =>
    file.isJsonLines &&
    file.objects().some(({ tokens }) => Array.isArray(tokens) && tokens.some(isText)) &&
    !file.objects().some(isForeign),
  read: (file) =>
    file.options.ends === 'inclusive' || (file.options.offsets ?? 'tokens') !== 'tokens'
      ? spans.read(file)
      : file.readRecords((record, where) => [readRecord(record, where, file)]),
};
