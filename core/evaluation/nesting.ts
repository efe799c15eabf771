import { contains, type Span } from '../corpus/sentence.ts';

/** How many of the other spans a span lies `inside`, and how many it lies `around`. One that coincides is both. */
export interface Nesting {
  inside: number;
  around: number;
}

export function nestingOf(spans: readonly Span[]): Nesting[] {
  const nesting = spans.map(() => ({ inside: 0, around: 0 }));
  const enclose = (outer: number, inner: number): void => {
    if (!contains(spans[outer]!, spans[inner]!)) return;
    nesting[outer]!.around++;
    nesting[inner]!.inside++;
  };
  let open: number[] = [];
  for (const index of [...spans.keys()].sort((a, b) => spans[a]!.start - spans[b]!.start)) {
    open = open.filter((other) => spans[other]!.end > spans[index]!.start);
    for (const other of open) {
      enclose(other, index);
      enclose(index, other);
    }
    open.push(index);
  }
  return nesting;
}
