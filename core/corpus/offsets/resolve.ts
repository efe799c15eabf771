import { isDeepStrictEqual } from 'node:util';
import { bytesIn, tooMuchText } from '../checks.ts';
import type { CorpusFile } from '../corpus-file.ts';
import { entityOver, type Range } from '../entities.ts';
import { LIMITS } from '../limits.ts';
import { quote, RecordError } from '../problems.ts';
import type { Entity, Sentence } from '../sentence.ts';
import { PLAIN_STYLE, type TextStyle } from '../text-style.ts';
import { alignEntities, cutPassage, sentenceOver, trimmed, type TextEntity } from '../text/passage.ts';
import { sentenceStarts, withinLength, type Layout } from '../text/sentence-ends.ts';
import { areTokenised, splitAtSpaces, wordSplitter } from '../text/words.ts';
import { conventionOf, cutsWord, type Expectation } from './convention.ts';
import { pagesOf, sameWords, type Convention, type Draft, type Mention, type Page } from './draft.ts';

/** How a layout's text is cut up, where it comes without tokens. */
export interface Cutting {
  unit?: TextStyle['unit'];
  /** Set where a record is a whole document. Otherwise only a long record is cut into sentences. */
  layout?: Layout;
  /** Whether spaces separate its tokens. By default, the text shows that. */
  tokenised?: boolean;
}

const LONGEST_WHOLE_RECORD = 256;

function describe({ type, ranges }: Mention): string {
  return `The ${type} entity at ${ranges.map((range) => range.join('–')).join(', ')}`;
}

function place(page: Page, mention: Mention, convention: Convention): Range[] {
  const ranges = page.place(mention, convention);
  if (ranges && (!mention.text || sameWords(page.wordsAt(ranges), mention.text))) return ranges;
  if (ranges) {
    throw new RecordError(
      `${describe(mention)} should be ${quote(mention.text)}, but those offsets give ${quote(page.wordsAt(ranges))}.`,
    );
  }
  const length = page.lengthIn(convention.offsets);
  const unit =
    convention.offsets === 'tokens' || convention.offsets === 'bytes' ? convention.offsets : 'characters';
  const outside = mention.ranges.some(
    ([start, end]) => start < 0 || end > length - Number(convention.ends === 'inclusive'),
  );
  const fault = outside
    ? `lies outside the record, which has ${length} ${unit}`
    : 'is empty or cuts a character';
  const other = convention.ends === 'inclusive' ? 'exclusive' : 'inclusive';
  const hint = page.place(mention, { ...convention, ends: other })
    ? ` If ends are ${other}, pass --ends ${other}.`
    : '';
  throw new RecordError(`${describe(mention)} ${fault}.${hint}`);
}

function entityOverTokens({ ranges, type }: Mention, { ends }: Convention): Entity {
  return entityOver(
    ranges.map(([start, end]) => [start, ends === 'inclusive' ? end + 1 : end]),
    type,
  );
}

/** Turns records into sentences: settles their offsets, checks them, and cuts text into tokens and sentences. */
export function resolveDrafts(
  file: CorpusFile,
  drafts: Draft[],
  expected: Expectation,
  cutting: Cutting = {},
): Sentence[] {
  const texts = drafts.flatMap(({ text, tokens }) => (tokens ? [] : text!));
  if (bytesIn(texts) > LIMITS.textBytes) throw tooMuchText(file.path);
  const convention = conventionOf(file, drafts, expected);
  // Predictions on a labelled file must have its gold tokens, or they could not be scored.
  const modelStyle = drafts.some(({ mentions }) => mentions.length > 0)
    ? undefined
    : file.options.forPrediction;
  const style = modelStyle ?? { ...PLAIN_STYLE, unit: cutting.unit ?? PLAIN_STYLE.unit };
  const tokenised = convention.offsets === 'tokens' || (cutting.tokenised ?? areTokenised(texts));
  const splitWords = tokenised ? splitAtSpaces : wordSplitter(style);
  const layout = cutting.layout === 'auto' && tokenised ? 'lines' : cutting.layout;

  const cut = (page: Page, found: TextEntity[]): Sentence[] => {
    const { text } = page;
    const words = page.hasOwnTokens
      ? page.words.map((word) => trimmed(text, word)).filter(([a, b]) => a < b)
      : splitWords(text);
    const { tokens, entities } = alignEntities(text, words, found);
    if (!page.hasOwnText) return [{ tokens: tokens.map((token) => text.slice(...token)), entities }];
    if (!layout && tokens.length <= LONGEST_WHOLE_RECORD)
      return [{ ...sentenceOver(text, tokens, [0, text.length]), entities }];
    const starts = sentenceStarts(text, tokens, style, layout ?? 'auto');
    return cutPassage(text, tokens, entities, withinLength(starts, text, tokens, layout));
  };

  return drafts.flatMap((draft) => {
    const { where, mentions, id, doc } = draft;
    const page = pagesOf(draft)(convention.offsets);
    if (draft.tokens && !page.hasOwnTokens)
      file.log.count(
        where,
        'The tokens do not spell the text that the offsets count, so the text was cut anew.',
      );
    const placed = mentions.flatMap((mention) => {
      const ranges = file.log.attempt(mention.where ?? where, () => place(page, mention, convention));
      if (!mention.text && ranges?.some((range) => cutsWord(page.text, range))) {
        file.log.count(
          mention.where ?? where,
          'An entity starts or ends inside a word, so the word was split.',
        );
      }
      return ranges ? { mention, type: mention.type, ranges } : [];
    });
    const names = { ...(id !== undefined && { id }), ...(doc !== undefined && { doc }) };
    if (draft.tokens && convention.offsets === 'tokens') {
      return {
        tokens: draft.tokens,
        entities: placed.map(({ mention }) => entityOverTokens(mention, convention)),
        ...names,
        ...draft.ofTokens,
      };
    }
    const sentences = cut(page, placed);
    if (draft.ofTokens?.heads && isDeepStrictEqual(sentences[0]?.tokens, draft.tokens))
      return { ...draft.ofTokens, ...sentences[0]!, ...names };
    if (draft.ofTokens?.heads) file.log.count(where, 'The tokens were cut anew, so "heads" was left out.');
    if (sentences.length === 1) return { ...sentences[0]!, ...names };
    return sentences.map((sentence, index) => ({
      ...sentence,
      ...(id !== undefined && { id: `${id}-${index + 1}` }),
      doc: doc ?? id ?? where,
    }));
  });
}
