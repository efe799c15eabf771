import type { Format } from '../corpus-file.ts';
import { listsKey } from '../fields.ts';
import { readSpanLists } from './spans.ts';

/** SpERT and its heirs: `{tokens, entities: [{start, end, type}]}`. `ltokens` and `rtokens` shift no offset. */
export const spert: Format = {
  name: 'spert',
  records: 'line',
  recognises: (file) =>
    file
      .objects()
      .some(
        ({ tokens, entities }) =>
          Array.isArray(tokens) && listsKey(entities, 'start') && listsKey(entities, 'type'),
      ),
  read: (file) => readSpanLists(file, { offsets: 'tokens', ends: 'exclusive', certainty: 'usual' }),
};
