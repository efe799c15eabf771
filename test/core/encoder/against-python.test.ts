import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fetchSnapshot } from '../../../core/encoder/hub.ts';
import { openEncoderFolder } from '../../../core/encoder/open.ts';
import { openSafetensors } from '../../../core/encoder/safetensors.ts';
import { UserError } from '../../../core/errors.ts';
import { startTwin } from '../../reference/twin.ts';
import { CASED_PIECES, FAMILIES, folderMaker, SMALL_CONFIG } from './fixtures.ts';

const makeFolder = folderMaker();
let twin;
beforeAll(async () => void (twin = await startTwin()));
afterAll(() => twin?.[Symbol.dispose]());

describe('pieces', () => {
  const ordinary = `Interleukin-2 NF-kappaB 5'-flanking n't 3.14 naïve e\u0301 İstanbul Straße ΟΔΟΣ Москва 北京大学 한국어 ภาษาไทย नमस्ते مرحبا`;
  const odd = `😀 👨‍👩‍👧 𠀀𠀁a 𝒜 ﬁ ｆｕｌｌ ～ … \u200b \u00ad \u0085 \ufffd \0 New\u00a0York [SEP] <s> ##ing constructor __proto__`;
  const genia = '../shared/data/genia/w2ner/dev.json';
  const real = existsSync(genia)
    ? JSON.parse(readFileSync(genia, 'utf8')).flatMap((record) => record.sentence)
    : [];
  const words = [
    ...new Set([...ordinary.split(' '), ...odd.split(' '), '', ' ', 'a b', 'x'.repeat(101), ...real]),
  ];

  async function differingWords({ tokenizer }, folder) {
    const pieces = await twin.call('pieces', { folder, words });
    return words.filter((word, index) => String(tokenizer.encodeWord(word)) !== String(pieces[index]));
  }

  test.each(Object.entries(FAMILIES))('%s agrees with transformers', async (_family, name) => {
    const { folder } = await fetchSnapshot(name);
    const encoder = openEncoderFolder(folder);
    expect(await differingWords(encoder, folder)).toEqual([]);

    const query = 'find all cell-line entities in the context.';
    const frames = await twin.call('frames', { folder, queries: [null, query] });
    const segmented = frames.map((frame) => (encoder.shape.segments > 1 ? frame : { ...frame, segment: 0 }));
    expect([encoder.tokenizer.frame(), encoder.tokenizer.frame(query)]).toEqual(segmented);
  });

  test.each([
    [
      'bert',
      ({ vocab }) => ({
        'vocab.txt': Object.keys(vocab)
          .toSorted((a, b) => vocab[a] - vocab[b])
          .join('\n'),
      }),
    ],
    [
      'roberta',
      ({ vocab, merges }) => ({ 'vocab.json': vocab, 'merges.txt': `#version: 0.2\n${merges.join('\n')}\n` }),
    ],
  ])('%s agrees without its tokenizer.json', async (family, vocabularyFiles) => {
    const { folder } = await fetchSnapshot(FAMILIES[family]);
    const { model } = JSON.parse(readFileSync(join(folder, 'tokenizer.json'), 'utf8'));
    const bare = makeFolder({
      'config.json': readFileSync(join(folder, 'config.json')),
      ...vocabularyFiles(model),
    });
    expect(await differingWords(openEncoderFolder(bare), folder)).toEqual([]);
  });
});

describe('checkpoints that PyTorch wrote', () => {
  const written = makeFolder({ 'config.json': SMALL_CONFIG });
  const bytesOf = (file) => readFileSync(join(written, file));
  beforeAll(() => twin.call('writeCheckpoints', { folder: written }));

  function weightsOf(file, { bytes = bytesOf(file), config = SMALL_CONFIG } = {}) {
    const name = file.endsWith('.bin') ? 'pytorch_model.bin' : 'model.safetensors';
    const folder = makeFolder({ 'config.json': config, 'vocab.txt': CASED_PIECES.join('\n'), [name]: bytes });
    return new Map(openEncoderFolder(folder).readWeights());
  }

  test('queries, keys and values are stacked in that order', () => {
    using file = openSafetensors(join(written, 'fp32.safetensors'));
    const parts = ['query', 'key', 'value'].map((part) =>
      file.read(`bert.encoder.layer.1.attention.self.${part}.weight`),
    );
    expect(weightsOf('fp32.safetensors').get('layers.1.qkv.weight')).toEqual({
      shape: [24, 8],
      data: Float32Array.from(parts.flatMap((part) => [...part.data])),
    });
  });

  test.each([
    'fp16.safetensors',
    'bf16.safetensors',
    'zip.bin',
    'protocol-4.bin',
    'legacy.bin',
    'from-tensorflow.bin',
    'one-storage.bin',
    'fp16.bin',
    'no-head.bin',
  ])('%s gives the same weights', (file) => {
    expect(weightsOf(file)).toEqual(weightsOf('fp32.safetensors'));
  });

  test('a pickle that names anything but weights is refused', () => {
    expect(() => weightsOf('whole-module.bin')).toThrow(/asks Python for transformers\..*BertForMaskedLM/);
  });

  test.each(['zip.bin', 'legacy.bin'])('%s is refused when it is cut off', (file) => {
    const bytes = bytesOf(file);
    for (let length = 0; length < bytes.length; length += 997) {
      expect(() => weightsOf(file, { bytes: bytes.subarray(0, length) })).toThrow(/damaged: it is cut off/);
    }
  });

  test('weights that do not fit the config are refused', () => {
    const wider = () => weightsOf('zip.bin', { config: { ...SMALL_CONFIG, intermediate_size: 16 } });
    expect(wider).toThrow(UserError);
    expect(wider).toThrow(
      /intermediate\.dense\.weight .* is \[12,8\], but the config beside it says \[16,8\]/,
    );
    expect(() => weightsOf('zip.bin', { config: { ...SMALL_CONFIG, num_hidden_layers: 3 } })).toThrow(
      /no tensor named encoder\.layer\.2/,
    );
  });
});
