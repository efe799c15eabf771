import { FONT_FAMILY } from '../theme/theme.ts';

/** Makes a function that gives the width of text, in pixels, in the interface's font. */
export function textMeasurer(size: number, weight = 400): (text: string) => number {
  const context = new OffscreenCanvas(0, 0).getContext('2d')!;
  context.font = `${weight} ${size}px ${FONT_FAMILY}`;
  return (text) => context.measureText(text).width;
}
