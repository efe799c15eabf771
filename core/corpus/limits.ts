/** What Spanlab refuses to read. Each limit lies well above the public corpora. */
export const LIMITS = {
  /** Bytes in one corpus, after gunzipping, and in one split as native records. MSRA's training file has 14 million. */
  bytes: 400_000_000,
  /** Bytes of text that comes without tokens. With its tokens and their offsets, it grows about sixfold. */
  textBytes: 60_000_000,
  /** Tokens in a sentence. MSRA's longest has 2,427. */
  sentenceTokens: 10_000,
  /** Characters in a sentence's tokens. One token of data, such as an inlined picture, is thousands of word pieces. */
  sentenceCharacters: 100_000,
  /** Entities that cover one token. GENIA and LitBank have up to 4. */
  nesting: 64,
  /** Types in a dataset. A model's output layer grows with them. GermEval has 12. */
  types: 1000,
} as const;
