import { treeProblem, type Tree } from '../../syntax/tree.ts';
import type { CorpusFile, Format } from '../corpus-file.ts';
import { entityOver } from '../entities.ts';
import {
  asList,
  asObject,
  asOffset,
  asRange,
  asText,
  asTokens,
  asType,
  isObject,
  isText,
  namesOf,
  type Json,
} from '../fields.ts';
import { RecordError } from '../problems.ts';
import type { Entity, Sentence } from '../sentence.ts';
import { countCodePoints } from '../text/passage.ts';
import { spans } from './spans.ts';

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

function readTree(record: Json, length: number): Tree {
  const heads = asList(record.heads, '"heads"') as number[];
  const wordStarts = record.wordStarts ? (asList(record.wordStarts, '"wordStarts"') as number[]) : undefined;
  const fault = treeProblem(heads, length, wordStarts);
  if (fault) throw new RecordError(`"heads" cannot be used: ${fault}.`);
  return { heads, ...(wordStarts && { wordStarts }) };
}

function readText(record: Json, length: number): Pick<Sentence, 'text' | 'offsets'> {
  const text = asText(record.text, '"text"');
  const offsets = asList(record.offsets, '"offsets"').map((range) => asRange(range, "a token's offsets"));
  const limit = countCodePoints(text);
  if (offsets.length !== length || offsets.some(([start, end]) => start > end || end > limit)) {
    throw new RecordError('"offsets" must place each token within "text".');
  }
  return { text, offsets };
}

function readRecord(record: Json, where: string, { log }: CorpusFile): Sentence {
  const tokens = asTokens(record.tokens, '"tokens"');
  const listed = asList(record.entities ?? [], '"entities"');
  return {
    tokens,
    entities: listed.flatMap((entity) => log.attempt(where, () => readEntity(entity, tokens.length)) ?? []),
    ...namesOf(record),
    ...(record.heads ? log.attempt(where, () => readTree(record, tokens.length)) : {}),
    ...(record.offsets
      ? log.attempt(where, () => readText(record, tokens.length))
      : isText(record.text) && { text: record.text }),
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
