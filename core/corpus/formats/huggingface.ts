import { UserError } from '../../errors.ts';
import type { CorpusFile, Format } from '../corpus-file.ts';
import { asList, asTokens, firstOf, namesOf, type Json } from '../fields.ts';
import { givenLabels, labelsBeside, type LabelNames } from '../labels.ts';
import { quote, RecordError } from '../problems.ts';
import type { Sentence } from '../sentence.ts';
import { decodeTags, isMarked, parseCell, type Scheme } from '../tags.ts';

const TOKEN_KEYS = ['tokens', 'words', 'sentence', 'text'];
const TAG_KEYS = ['ner_tags', 'ner', 'tags', 'labels', 'label', 'ner_labels'];

function isFlatList(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0 && value.every((tag) => typeof tag !== 'object');
}

/** Each layer of tags. GermEval's copy on the hub has a second. */
function layersOf(record: Json): unknown[][] {
  const first = firstOf(record, TAG_KEYS, Array.isArray) ?? record.ner_tags;
  return [first, record.nested_ner_tags].flatMap((layer) => (layer ? [asList(layer, '"ner_tags"')] : []));
}

function untagged(record: Json): Sentence {
  return {
    tokens: asTokens(firstOf(record, TOKEN_KEYS, Array.isArray), '"tokens"'),
    entities: [],
    ...namesOf(record),
  };
}

async function namesFor(file: CorpusFile, tags: Set<string>): Promise<LabelNames | undefined> {
  if (![...tags].some((tag) => /^\d+$/.test(tag))) return undefined;
  const names = (await givenLabels(file)) ?? (await labelsBeside(file, [...tags]));
  if (names) return names;
  throw new UserError(
    `The tags in ${file.path} are numbers. Pass a file that names them with --labels, such as a JSON list.`,
  );
}

/** Hugging Face's token classification: `{tokens, ner_tags}`, with tags as names or as numbers. */
export const huggingFace: Format = {
  name: 'huggingface',
  records: 'line',
  recognises: (file) =>
    file
      .objects()
      .some((record) => firstOf(record, TOKEN_KEYS, isFlatList) && firstOf(record, TAG_KEYS, isFlatList)) &&
    !file.objects().some((record) => Array.isArray(record.entities ?? record.entity_mentions)),
  async read(file) {
    if (file.options.forPrediction) return file.readRecords((record) => [untagged(record)]);
    const used = new Set(
      file.objects().flatMap((record) => [firstOf(record, TAG_KEYS, isFlatList) ?? []].flat().map(String)),
    );
    const names = await namesFor(file, used);
    const nameOf = (tag: unknown): string => names?.get(String(tag)) ?? String(tag);
    const scheme: Scheme = [...used].map(nameOf).some(isMarked) ? 'marked' : 'bare';

    return file.readRecords((record) => {
      const sentence = untagged(record);
      const { tokens } = sentence;
      const entities = layersOf(record).flatMap((tags) => {
        if (tags.length !== tokens.length)
          throw new RecordError(`There are ${tokens.length} tokens and ${tags.length} tags.`);
        return decodeTags(
          tags.map((tag) => {
            const cell = parseCell(nameOf(tag), scheme);
            if (cell) return cell;
            throw new RecordError(
              `${quote(tag)} is ${names ? 'not among the labels' : 'not a tag such as O or B-PER'}.`,
            );
          }),
        );
      });
      return [{ ...sentence, entities }];
    });
  },
};
