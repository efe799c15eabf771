import type { Entity } from '../../core/corpus/sentence.ts';
import { isSpacedFrom, type Direction, tokenDirections, visualOrder } from './writing.ts';

export type Side = 'above' | 'below';

/** An entity to draw on one side of the text. */
export interface Mark {
  entity: Entity;
  side: Side;
  labelWidth: number;
}

export interface Extent {
  left: number;
  right: number;
}

export interface PlacedToken extends Extent {
  index: number;
  direction: Direction;
}

/** One unbroken stretch of an entity. An end is open where the entity goes on elsewhere. */
export interface Bar extends Extent {
  openLeft: boolean;
  openRight: boolean;
}

/** The part of a mark that lies on one line. Its extent covers its bars and its label. */
export interface PlacedMark extends Extent {
  mark: number;
  side: Side;
  /** 0 is next to the text. */
  lane: number;
  bars: Bar[];
  label: Extent;
}

export interface Line {
  /** From left to right. */
  tokens: PlacedToken[];
  marks: PlacedMark[];
  lanes: Record<Side, number>;
}

export interface Measures {
  tokenWidths: number[];
  spaceWidth: number;
  lineWidth: number;
}

/** The room kept after a label, so that two labels in one lane never read as one. */
const LABEL_GAP = 6;

/** Wraps a sentence, and stacks its marks in lanes so that none touches another. */
export function layOut(tokens: string[], marks: Mark[], measures: Measures): Line[] {
  const { base, directions } = tokenDirections(tokens);
  const lines = wrap(tokens, measures).map((indices): Line => {
    const placed = placeTokens(visualOrder(indices, directions, base), tokens, directions, measures);
    const shift = base === 'rtl' ? Math.max(0, measures.lineWidth - placed.at(-1)!.right) : 0;
    return {
      tokens: placed.map((token) => ({ ...token, left: token.left + shift, right: token.right + shift })),
      marks: [],
      lanes: { above: 0, below: 0 },
    };
  });
  const lineOfToken = lines.flatMap((line) => line.tokens.map(() => line));

  // Short entities go first, so an entity lies farther from the text than all that it contains.
  const length = (index: number): number => marks[index]!.entity.end - marks[index]!.entity.start;
  for (const index of [...marks.keys()].toSorted((a, b) => length(a) - length(b))) {
    const mark = marks[index]!;
    for (const line of new Set(lineOfToken.slice(mark.entity.start, mark.entity.end))) {
      const bars = barsOf(mark.entity, line.tokens);
      if (bars.length > 0) stack(line, index, mark, bars, base, measures.lineWidth);
    }
  }
  return lines;
}

function wrap(tokens: string[], { tokenWidths, spaceWidth, lineWidth }: Measures): number[][] {
  const lines: number[][] = [];
  let used = Infinity;
  tokenWidths.forEach((width, index) => {
    const space = index > 0 && isSpacedFrom(tokens[index - 1]!, tokens[index]!) ? spaceWidth : 0;
    if (used + space + width > lineWidth) {
      lines.push([index]);
      used = width;
    } else {
      lines.at(-1)!.push(index);
      used += space + width;
    }
  });
  return lines;
}

function placeTokens(
  order: number[],
  tokens: string[],
  directions: Direction[],
  { tokenWidths, spaceWidth }: Measures,
): PlacedToken[] {
  let right = 0;
  return order.map((index, position) => {
    const spaced = position > 0 && isSpacedFrom(tokens[order[position - 1]!]!, tokens[index]!);
    const left = right + (spaced ? spaceWidth : 0);
    right = left + tokenWidths[index]!;
    return { index, direction: directions[index]!, left, right };
  });
}

function barsOf({ start, end, fragments }: Entity, line: PlacedToken[]): Bar[] {
  const parts = fragments ?? [[start, end]];
  const covers = (token?: PlacedToken): boolean =>
    token !== undefined && parts.some(([from, to]) => from <= token.index && token.index < to);
  const bars: Bar[] = [];
  line.forEach((token, position) => {
    if (!covers(token)) return;
    const [leftEnd, rightEnd] = token.direction === 'ltr' ? [start, end - 1] : [end - 1, start];
    if (!covers(line[position - 1])) {
      bars.push({ left: token.left, right: 0, openLeft: token.index !== leftEnd, openRight: true });
    }
    Object.assign(bars.at(-1)!, { right: token.right, openRight: token.index !== rightEnd });
  });
  // An entity that mixes directions may end in its middle.
  const isWhole = bars.length === 1 && line.filter(covers).length === end - start;
  return isWhole ? [{ ...bars[0]!, openLeft: false, openRight: false }] : bars;
}

function stack(line: Line, index: number, mark: Mark, bars: Bar[], base: Direction, lineWidth: number): void {
  const [first, last] = [bars[0]!, bars.at(-1)!];
  const wanted = base === 'ltr' ? first.left : last.right - mark.labelWidth;
  const labelLeft = Math.max(0, Math.min(wanted, lineWidth - mark.labelWidth));
  const label = { left: labelLeft, right: labelLeft + mark.labelWidth };
  const left = Math.min(first.left, label.left - (base === 'rtl' ? LABEL_GAP : 0));
  const right = Math.max(last.right, label.right + (base === 'ltr' ? LABEL_GAP : 0));

  const neighbours = line.marks.filter(
    (other) => other.side === mark.side && other.left < right && left < other.right,
  );
  const isBeneath = (other: PlacedMark): boolean =>
    other.bars[0]!.left < last.right && first.left < other.bars.at(-1)!.right;
  let lane = neighbours.filter(isBeneath).reduce((lowest, other) => Math.max(lowest, other.lane + 1), 0);
  const taken = new Set(neighbours.map((other) => other.lane));
  while (taken.has(lane)) lane++;

  line.marks.push({ mark: index, side: mark.side, lane, bars, label, left, right });
  line.lanes[mark.side] = Math.max(line.lanes[mark.side], lane + 1);
}
