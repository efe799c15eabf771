import type { Format } from '../corpus-file.ts';
import { listsKey } from '../fields.ts';
import { readSpanLists } from './spans.ts';

/** CMeEE: `{text, entities: [{start_idx, end_idx, type, entity}]}`. Its releases differ in whether ends are inclusive. */
export const cmeee: Format = {
  name: 'cmeee',
  recognises: (file) => file.objects().some(({ entities }) => listsKey(entities, 'start_idx')),
  read: (file) =>
    readSpanLists(
      file,
      { offsets: 'characters', ends: 'inclusive', certainty: 'usual' },
      { unit: 'characters' },
    ),
};
