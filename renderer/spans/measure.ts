import { FONT_FAMILY } from '../theme/theme.ts';

const REMEMBERED_WIDTHS = 20_000;

/** Makes a function that gives the width of text, in pixels, in the interface's font. */
export function textMeasurer(size: number, weight = 400): (text: string) => number {
  const context = new OffscreenCanvas(0, 0).getContext('2d')!;
  context.font = `${weight} ${size}px ${FONT_FAMILY}`;
  const widths = new Map<string, number>();
  return (text) => {
    if (widths.size > REMEMBERED_WIDTHS) widths.clear();
    if (!widths.has(text)) widths.set(text, context.measureText(text).width);
    return widths.get(text)!;
  };
}
