import type { Config, EngineName } from '../config/schema.ts';
import { UserError } from '../errors.ts';

/** What `engine: auto` tries on each device, fastest first. docs/performance.md has the measurements. */
export const ENGINE_PREFERENCE: Record<'cpu' | 'gpu', EngineName[]> = {
  cpu: ['tensorflow', 'torch', 'portable'],
  gpu: ['torch', 'tensorflow'],
};

/** The engine that a config asks for, by its name or by a precision that only one has. */
export function engineFor({ engine = 'auto', precision }: Partial<Config>): Config['engine'] {
  if (precision !== 'bf16') return engine;
  if (engine === 'auto' || engine === 'torch') return 'torch';
  throw new UserError(`The ${engine} engine has no bf16. Set engine=auto, or precision=auto.`);
}
