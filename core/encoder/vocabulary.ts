import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../errors.ts';
import { findFile, parseAs, readJson, readText, requireFile, VOCABULARY_FILES } from './folder-files.ts';

const step = z.looseObject({ type: z.string() }).nullable();
const definitionSchema = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int(), content: z.string() })),
  normalizer: step,
  pre_tokenizer: step,
  model: z.looseObject({}),
  post_processor: step,
});

/** The content of a `tokenizer.json`. */
export type TokenizerDefinition = z.infer<typeof definitionSchema>;

const settingsSchema = z.object({
  do_lower_case: z.boolean().optional(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().optional(),
  tokenizer_class: z.string().nullish(),
});

/** These segment words with a Python library before they look up pieces. */
const NEEDS_PYTHON = /^(BertJapanese|Phobert|Bertweet)Tokenizer/;

export const WORDPIECE_MARKERS = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'];

/** Reads a folder's tokenizer, whichever files hold it, set up to encode one word at a time. */
export function readTokenizerDefinition(folder: string): TokenizerDefinition {
  const settingsPath = findFile(folder, ['tokenizer_config.json']);
  const settings = settingsPath ? parseAs(settingsSchema, readJson(settingsPath), settingsPath) : {};
  if (NEEDS_PYTHON.test(settings.tokenizer_class ?? '')) {
    throw new UserError(
      `The encoder in ${folder} needs ${settings.tokenizer_class}, which Spanlab does not have.`,
    );
  }

  const definition = readVocabulary(folder);
  const { normalizer, pre_tokenizer: splitter } = definition;
  if (normalizer?.type === 'BertNormalizer') {
    normalizer.lowercase = settings.do_lower_case ?? normalizer.lowercase;
    normalizer.strip_accents = settings.strip_accents ?? normalizer.strip_accents;
    normalizer.handle_chinese_chars = settings.tokenize_chinese_chars ?? normalizer.handle_chinese_chars;
  }
  // Byte-level pieces carry the space before their word.
  if (splitter?.type === 'ByteLevel') splitter.add_prefix_space = true;
  return definition;
}

export function writeTokenizerDefinition(folder: string, definition: TokenizerDefinition): void {
  const { lowercase, strip_accents, handle_chinese_chars }: Record<string, unknown> =
    definition.normalizer ?? {};
  // Without these, `transformers` would lower the case of every BERT vocabulary.
  const settings = { do_lower_case: lowercase, strip_accents, tokenize_chinese_chars: handle_chinese_chars };
  writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify(settings), { flush: true });
  writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(definition), { flush: true });
}

function readVocabulary(folder: string): TokenizerDefinition {
  const path = requireFile(folder, VOCABULARY_FILES);
  switch (basename(path)) {
    case 'vocab.txt': {
      const pieces = lines(readText(path));
      return wordPieceDefinition(pieces, !isCased(pieces));
    }
    case 'vocab.json': {
      const ids = parseAs(z.record(z.string(), z.int()), readJson(path), path);
      const merges = lines(readText(join(folder, 'merges.txt'))).filter(
        (line) => !line.startsWith('#version'),
      );
      return bytePairDefinition(ids, merges);
    }
    default:
      return parseAs(definitionSchema, readJson(path), path);
  }
}

function lines(text: string): string[] {
  return text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd());
}

/** An uncased vocabulary has capitals too, in markers such as [CLS] and <S> and in a few symbols. */
function isCased(pieces: readonly string[]): boolean {
  const capitalised = pieces.filter((piece) => /^[^[<]/.test(piece) && piece !== piece.toLowerCase());
  return capitalised.length > pieces.length / 100;
}

function markerTokens(markers: string[], ids: Record<string, number>): TokenizerDefinition['added_tokens'] {
  return markers.filter((marker) => marker in ids).map((content) => addedToken(content, ids[content]!));
}

function addedToken(content: string, id: number): TokenizerDefinition['added_tokens'][number] {
  return { id, content, special: true, normalized: false, single_word: false, lstrip: false, rstrip: false };
}

export function wordPieceDefinition(pieces: readonly string[], lowercase: boolean): TokenizerDefinition {
  const ids = Object.fromEntries(pieces.map((piece, id) => [piece, id]));
  return {
    version: '1.0',
    added_tokens: markerTokens(WORDPIECE_MARKERS, ids),
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
      vocab: ids,
    },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', ids['[CLS]']], sep: ['[SEP]', ids['[SEP]']] },
    decoder: null,
  };
}

function bytePairDefinition(ids: Record<string, number>, merges: string[]): TokenizerDefinition {
  const byteLevel = { add_prefix_space: true, trim_offsets: true };
  return {
    version: '1.0',
    added_tokens: markerTokens(['<s>', '<pad>', '</s>', '<unk>', '<mask>'], ids),
    normalizer: null,
    pre_tokenizer: { type: 'ByteLevel', ...byteLevel },
    model: { type: 'BPE', vocab: ids, merges },
    post_processor: {
      type: 'RobertaProcessing',
      cls: ['<s>', ids['<s>']],
      sep: ['</s>', ids['</s>']],
      ...byteLevel,
    },
    decoder: null,
  };
}
