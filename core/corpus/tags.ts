import type { Entity } from './sentence.ts';

/** What one token's tag says, in any of BIO, IOB1, IOE, BIOES, BILOU, BMES and IO. */
export interface Tag {
  type: string;
  /** Whether it always starts an entity. Otherwise it continues one of its type, if one is open. */
  opens: boolean;
  closes: boolean;
}

/** A token's tags in one column: one for each layer, or `null` where it is outside. */
export type Cell = readonly (Tag | null)[];

/** `marked` tags carry their position, as `B-PER` does. `bare` ones are just the type. */
export type Scheme = 'marked' | 'bare';

const OUTSIDE = new Set(['O', 'o', '_', '-', '']);
const UNNAMED_TYPE = 'ENTITY';

export function isOutside(text: string): boolean {
  return OUTSIDE.has(text);
}

function parseMarked(text: string): Tag | undefined {
  const match =
    /^(?<position>[BIESLUMW])(?:[-_](?<type>\S.*))?$/.exec(text) ??
    /^(?<type>\S.+)-(?<position>[BIESM])$/.exec(text) ??
    /^(?<position>[bies])-(?<type>\S.*)$/.exec(text);
  if (!match) return undefined;
  const position = match.groups!.position!.toUpperCase();
  return {
    type: match.groups!.type ?? UNNAMED_TYPE,
    opens: 'BSUW'.includes(position),
    closes: 'ESLUW'.includes(position),
  };
}

/** Reads a tag, or several joined by `|`. There is no result if the text is not one. */
export function parseCell(text: string, scheme: Scheme): Cell | undefined {
  const cell = text.split('|').map((part) => {
    if (isOutside(part)) return null;
    if (scheme === 'marked') return parseMarked(part);
    return /^\p{L}/u.test(part) ? { type: part, opens: false, closes: false } : undefined;
  });
  return cell.every((tag) => tag !== undefined) ? cell : undefined;
}

/** Whether this is a tag such as `B-PER`, or several of them. */
export function isMarked(text: string): boolean {
  return parseCell(text, 'marked')?.some(Boolean) ?? false;
}

/** The entities of one column of a sentence. A tag that continues nothing starts an entity, as in IOB1. */
export function decodeTags(cells: readonly Cell[]): Entity[] {
  const entities: Entity[] = [];
  const open: (Entity | undefined)[] = [];
  cells.forEach((cell, position) => {
    if (open.length > cell.length) open.length = cell.length;
    cell.forEach((tag, layer) => {
      let entity = open[layer];
      if (tag && (tag.opens || entity?.type !== tag.type))
        entities.push((entity = { start: position, end: 0, type: tag.type }));
      if (tag) entity!.end = position + 1;
      open[layer] = tag && !tag.closes ? entity : undefined;
    });
  });
  return entities;
}
