import type { BenchmarkCase, Session } from '../case.ts';
import { Input, type InputName } from './inputs.ts';

export const SHAPES: InputName[] = ['germeval', 'msra', 'litbank', '30-types'];
export const SIZES: InputName[] = ['one', ...SHAPES, 'tenfold'];
export const ENCODERS: InputName[] = ['one', 'encoder'];

const inputs = new Map<string, Promise<Input>>();

function inputOf(session: Session, name: InputName): Promise<Input> {
  const key = `${session.scratch} ${name}`;
  if (!inputs.has(key)) inputs.set(key, Input.create(session, name));
  return inputs.get(key)!;
}

/** Times one feature on several inputs. A feature with parts names each. The case's figure is the longest time. */
export function sweepCase(
  feature: string,
  unit: string,
  names: InputName[],
  time: (input: Input) => Promise<number | Record<string, number>>,
): BenchmarkCase {
  return {
    name: `sweep-${feature}`,
    async measure(session) {
      const details: Record<string, number> = {};
      for (const name of names) {
        session.note(`sweep-${feature}: ${name}`);
        const times = await time(await inputOf(session, name));
        if (typeof times === 'number') details[name] = times;
        else for (const [part, each] of Object.entries(times)) details[`${name} ${part}`] = each;
      }
      return { unit, ours: Math.max(...Object.values(details)), details };
    },
  };
}
