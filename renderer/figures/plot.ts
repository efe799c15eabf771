import type { Axis } from './axes.ts';

/** Where a chart's data is drawn, in pixels. */
export interface Plot {
  area: { x: number; y: number; width: number; height: number };
  x(step: number): number;
  /** Not finite for a value that the scale has no place for. */
  y(value: number): number;
}

const MARGIN = { top: 8, right: 14, bottom: 38, left: 70 };

export function plotOf(width: number, height: number, steps: Axis, values: Axis, logarithmic: boolean): Plot {
  const area = {
    x: MARGIN.left,
    y: MARGIN.top,
    width: Math.max(1, width - MARGIN.left - MARGIN.right),
    height: height - MARGIN.top - MARGIN.bottom,
  };
  const warp = logarithmic ? Math.log : (value: number) => value;
  const [from, to] = steps.domain;
  const [lowest, highest] = [warp(values.domain[0]), warp(values.domain[1])];
  return {
    area,
    x: (step) => area.x + (area.width * (step - from)) / (to - from),
    y: (value) => area.y + (area.height * (highest - warp(value))) / (highest - lowest),
  };
}
