import type { Side } from '../../core/evaluation/facets.ts';
import type { Match } from '../../core/evaluation/matching.ts';
import { KIND_NAMES } from '../../core/evaluation/words.ts';
import type { DrawnEntity } from '../spans/SpanText.tsx';

/** A sentence's matches for `SpanText`, with each error named. Those that are no `hit` step back. */
export function drawnSides(matches: readonly (Match & { hit?: boolean })[]): Record<Side, DrawnEntity[]> {
  const draw = (side: Side): DrawnEntity[] =>
    matches.flatMap(({ kind, hit = true, [side]: entity }): DrawnEntity[] => {
      if (!entity) return [];
      // A near miss is named once, on the prediction.
      const blamed = kind !== 'correct' && (side === 'predicted' || kind === 'missed');
      const look = hit ? (blamed ? 'wrong' : undefined) : 'faint';
      return [{ ...entity, look, note: blamed ? KIND_NAMES[kind] : undefined }];
    });
  return { gold: draw('gold'), predicted: draw('predicted') };
}
