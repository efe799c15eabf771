import type { Format } from '../corpus-file.ts';
import { isText, listsKey, type Json } from '../fields.ts';
import { readSpanLists } from './spans.ts';

function isExport(record: Json): boolean {
  const hasTriples = (list: unknown): boolean => Array.isArray(list) && list.some(Array.isArray);
  return (
    isText(record.text ?? record.data) &&
    ([record.label, record.labels].some(hasTriples) ||
      [record.entities, record.annotations].some((list) => listsKey(list, 'start_offset')))
  );
}

/**
 * doccano's exports: `label` triples, or `entities` or `annotations` with `start_offset` and `end_offset`.
 * Its editor counts UTF-16 units and scripts that write its format count characters, so emoji are checked.
 */
export const doccano: Format = {
  name: 'doccano',
  recognises: (file) => file.objects().some(isExport),
  read: (file) => readSpanLists(file, { offsets: 'characters', ends: 'exclusive', certainty: 'specified' }),
};
