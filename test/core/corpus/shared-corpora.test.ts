import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectCorpus } from '../../../core/corpus/import.ts';
import { hasShared, readPath, SHARED } from './fixtures.ts';

describe.skipIf(!hasShared)('the public corpora', () => {
  // The counts are those of an independent count, less the entities that a file lists twice.
  test.each([
    ['genia/w2ner/test.json', 'w2ner', 1854, 48_179, 5506, 21.8],
    ['genia/spert/genia_test_context.json.gz', 'spert', 1854, 48_179, 5506, 21.8],
    ['genia/cnn_nested_ner/test.jsonlines', 'cnn-ner', 1732, 46_873, 5119, 22.6],
    ['genia/lu_roth/test.data', 'lu-roth', 1855, 56_540, 5600 - 4, 21.7],
    ['genia/layered_bio/genia.test.iob2', 'columns', 1854, 57_021, 5474, 20.6],
    ['resume/train.char.bmes.gz', 'columns', 3821, 124_099, 13_440, 0],
    ['msra/msra_test_bio.gz', 'columns', 3442, 172_601, 6190, 0],
    ['litbank/brat', 'brat', 8562, 210_532 + 20, 13_912, 27.9],
    ['germeval2014/germ.test.iob2.gz', 'columns', 5100, 96_499, 6693, 14.7],
    ['germeval2014/NER-de-dev.tsv', 'columns', 2200, 41_653, 2886, 14.1],
    ['danplus/da_news_train.tsv', 'columns', 4383, 80_378, 4043 - 3, 11.5],
    ['wnut17/wnut17train.conll', 'columns', 3394, 62_730, 1975, 0],
    ['uner_ewt/en_ewt-ud-test.iob2', 'columns', 2077, 25_097, 1088, 0],
  ])('%s has its known counts', async (path, format, sentences, tokens, entities, nestedPercent) => {
    const report = await inspectCorpus(join(SHARED, path));
    expect(report).toMatchObject({ format, sentences, tokens, entities, errors: 0 });
    expect((100 * report.nested) / entities).toBeCloseTo(nestedPercent, 1);
  });

  test.each([
    ['converted/conll_bioes.conll', 'conll_bio.conll'],
    ['converted/hf_tokens_ner_tags.jsonl', 'conll_bio.conll'],
    ['converted/cluener.json', 'converted/conll_bmes.char.bmes'],
    ['converted/cmeee.json', 'converted/conll_bmes.char.bmes'],
    ['converted/doccano_label.jsonl', 'layered_bio_litbank.tsv'],
    ['converted/label_studio.json', 'brat'],
    ['converted/mrc-ner.json', 'w2ner.json'],
  ])('%s has the entities that %s starts with', async (path, reference) => {
    const { entities, errors } = await readPath(join(SHARED, 'formats', path));
    expect([entities.length > 15, errors]).toEqual([true, []]);
    expect(entities).toEqual(
      (await readPath(join(SHARED, 'formats', reference))).entities.slice(0, entities.length),
    );
  });

  test.each([
    ['dygiepp.jsonl', 'dygiepp', 154],
    ['prodigy.jsonl', 'prodigy', 23],
    ['shibuya_no_pos.data', 'lu-roth', 96],
    ['doccano_entities.jsonl', 'doccano', 4],
    // Two of its 205 spans differ only by a leading space.
    ['doccano_annotations.jsonl', 'doccano', 204],
  ])('%s is read', async (path, format, entities) => {
    expect(await inspectCorpus(join(SHARED, 'formats', path))).toMatchObject({ format, entities, errors: 0 });
  });
});
