import type { Span } from '../../../core/corpus/sentence.ts';
import { useUrlState } from '../../components/use-url-state.ts';
import { spellSpan } from '../addresses.ts';

/** What all the views of a case share. It lives in the address. */
export interface Selection {
  span?: Span;
  /** The chosen entity type, if any. */
  type: string;
  /** The words that the maps show. */
  crop: Span;
  select: (span: Span | undefined, type?: string) => void;
  setType: (type: string | null) => void;
  setCrop: (crop: Span) => void;
}

function parseSpan(text: string, words: number): Span | undefined {
  const [start = NaN, end = NaN] = text.split('-').map((part) => parseInt(part));
  return start >= 0 && start < end && end <= words ? { start, end } : undefined;
}

export function useSelection(words: number): Selection {
  const [span, setSpan] = useUrlState('span', '');
  const [type, setType] = useUrlState('type', '');
  const [crop, setCrop] = useUrlState('crop', `0-${words}`);
  return {
    span: parseSpan(span, words),
    type,
    crop: parseSpan(crop, words) ?? { start: 0, end: words },
    select(chosen, chosenType) {
      setSpan(chosen ? spellSpan(chosen) : null);
      if (chosenType !== undefined) setType(chosenType);
    },
    setType,
    setCrop: (chosen) => setCrop(spellSpan(chosen)),
  };
}
