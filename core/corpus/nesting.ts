import { contains, type Span } from './sentence.ts';

export interface Nesting {
  /** 1 for an outermost entity, 2 for one inside that, and so on. Entities on one span share a depth. */
  depth: number;
  /** Whether it contains, lies inside or coincides with another entity. */
  nested: boolean;
}

/** Outer spans come before the spans inside them. */
export function byPosition(a: Span, b: Span): number {
  return a.start - b.start || b.end - a.end;
}

/** The nesting of each entity of one sentence, in the order given. */
export function nestingOf(entities: readonly Span[]): Nesting[] {
  const all = entities.map(({ start, end }) => ({ start, end, depth: 1, nested: false }));
  let open: typeof all = [];
  for (const inner of all.toSorted(byPosition)) {
    open = open.filter(({ end }) => end > inner.start);
    for (const outer of open.filter((span) => contains(span, inner))) {
      outer.nested = inner.nested = true;
      inner.depth = Math.max(inner.depth, outer.depth + (contains(inner, outer) ? 0 : 1));
    }
    open.push(inner);
  }
  return all.map(({ depth, nested }) => ({ depth, nested }));
}

/** The largest number of spans that cover one token. */
export function mostOverlapping(spans: readonly Span[]): number {
  const ends = spans.map(({ end }) => end).sort((a, b) => a - b);
  const starts = spans.map(({ start }) => start).sort((a, b) => a - b);
  let closed = 0;
  return starts.reduce((most, start, index) => {
    while (ends[closed]! <= start) closed++;
    return Math.max(most, index + 1 - closed);
  }, 0);
}
