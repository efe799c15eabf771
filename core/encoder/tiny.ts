import { type TokenizerDefinition, WORDPIECE_MARKERS, wordPieceDefinition } from './vocabulary.ts';

/** A rarer word is spelt in pieces. Training then meets words that look as unseen ones will. */
const WHOLE_WORD = { leastCount: 5, most: 4000 };
/** Counted in distinct words, so that a piece is one that carries over to other words. */
const FRAGMENT = { leastCount: 4, most: 1000 };
const LONGEST_FRAGMENT = 4;

/** WordPiece sets each punctuation mark apart before it looks up pieces. */
const BETWEEN_PUNCTUATION = /[^\s\p{P}$+<=>^`|~]+|\S/gu;
const PRINTABLE_ASCII = Array.from({ length: 94 }, (_, index) => String.fromCodePoint(33 + index));

/** The `config.json` and tokenizer of `tiny`. They depend on the words' counts alone, not on their order. */
export function tinyEncoderFiles(trainingWords: Iterable<string>): {
  config: object;
  tokenizer: TokenizerDefinition;
} {
  const pieces = buildVocabulary(trainingWords);
  const config = {
    model_type: 'bert',
    hidden_size: 64,
    num_hidden_layers: 2,
    num_attention_heads: 4,
    intermediate_size: 128,
    max_position_embeddings: 512,
    vocab_size: pieces.length,
  };
  return { config, tokenizer: wordPieceDefinition(pieces, false) };
}

/** A rare word keeps its first letter as a piece of its own, which shows its case. */
function buildVocabulary(trainingWords: Iterable<string>): string[] {
  const words = new Map<string, number>();
  for (const [token, count] of tally(trainingWords))
    for (const word of token.match(BETWEEN_PUNCTUATION) ?? [])
      words.set(word, (words.get(word) ?? 0) + count);
  const characters = [...new Set(words.keys().flatMap((word) => [...word]))].toSorted();
  const letters = [...PRINTABLE_ASCII, ...characters].flatMap((character) => [character, `##${character}`]);
  const fragments = tally(words.keys().flatMap(fragmentsOf));
  return [
    ...new Set([
      ...WORDPIECE_MARKERS,
      ...letters,
      ...commonest(words, WHOLE_WORD),
      ...commonest(fragments, FRAGMENT),
    ]),
  ];
}

function fragmentsOf(word: string): Set<string> {
  const characters = [...word];
  const fragments = new Set<string>();
  for (let start = 1; start < characters.length; start++) {
    for (let end = start + 2; end <= Math.min(start + LONGEST_FRAGMENT, characters.length); end++) {
      fragments.add(`##${characters.slice(start, end).join('')}`);
    }
  }
  return fragments;
}

function tally(items: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function commonest(counts: Map<string, number>, { leastCount, most }: typeof WHOLE_WORD): string[] {
  return [...counts]
    .filter(([, count]) => count >= leastCount)
    .toSorted(([a, countOfA], [b, countOfB]) => countOfB - countOfA || (a < b ? -1 : 1))
    .slice(0, most)
    .map(([item]) => item);
}
