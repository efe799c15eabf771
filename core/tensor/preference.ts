import type { EngineName } from '../config/schema.ts';

/** What `engine: auto` tries on each device, fastest first. docs/performance.md has the measurements. */
export const ENGINE_PREFERENCE: Record<'cpu' | 'gpu', EngineName[]> = {
  cpu: ['tensorflow', 'torch', 'portable'],
  gpu: ['torch', 'tensorflow'],
};
