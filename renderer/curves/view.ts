import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { useUrlState } from '../components/use-url-state.ts';
import type { Range } from './series.ts';

/** How the user likes curves drawn. It is remembered, and the same for one run and for many. */
export const useCurveStyle = create(
  persist(() => ({ smoothing: 0.8, logarithmic: false }), { name: 'curves', version: 1 }),
);

/** The steps that all charts of a screen are zoomed to. */
export function useRange(): [Range | undefined, (range?: Range) => void] {
  const [text, setText] = useUrlState('steps', '');
  const [, from, to] = /^(\d+)-(\d+)$/.exec(text) ?? [];
  return [to ? [Number(from), Number(to)] : undefined, (range) => setText(range?.join('-') ?? null)];
}
