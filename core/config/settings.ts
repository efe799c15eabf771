import type { z } from 'zod';
import { UserError } from '../errors.ts';
import { alternatives, isMapping, keysOf, type Shape, shapeOf } from './describe.ts';
import { type Config, configSchema } from './schema.ts';
import { parseSettings } from './validate.ts';

const knownKeys = new WeakMap<z.ZodType, Map<string, Shape>>();

/** The keys along a dotted path, and the shape at its end. An entity type under `model.queries` may hold dots. */
function locate(path: string, schema: z.ZodType): { keys: string[]; shape?: Shape } {
  const known = knownKeys.get(schema) ?? keysOf(shapeOf(schema));
  knownKeys.set(schema, known);
  for (const [section, { additionalProperties }] of known) {
    if (isMapping(additionalProperties) && path.startsWith(`${section}.`)) {
      return { keys: [...section.split('.'), path.slice(section.length + 1)], shape: additionalProperties };
    }
  }
  return { keys: path.split('.'), shape: known.get(path) };
}

function isNothing(value: unknown): boolean {
  return value === undefined || (isMapping(value) && Object.keys(value).length === 0);
}

/**
 * A copy with one setting changed, or, if `value` is undefined, removed along with any sections left empty.
 * A section takes the place of a plain value, so `dataset.train` replaces a named dataset.
 */
export function withSetting(raw: unknown, path: string, value: unknown): unknown {
  const set = (section: unknown, [key, ...rest]: string[]): unknown => {
    if (key === undefined) return value;
    if (!isMapping(section) && value === undefined) return section;
    const before = isMapping(section) ? section : {};
    const after = { ...before, [key]: set(Object.hasOwn(before, key) ? before[key] : undefined, rest) };
    return value === undefined
      ? Object.fromEntries(Object.entries(after).filter(([, left]) => !isNothing(left)))
      : after;
  };
  return set(raw, locate(path, configSchema).keys);
}

/** Reads `path=value`. The value is YAML, unless the setting takes text: then `2024` and `a: b` stay text. */
export function parseAssignment(
  assignment: string,
  schema: z.ZodType = configSchema,
): [path: string, value: unknown] {
  const [, path, text] = /^\s*([^=]*[^=\s])\s*=(.*)$/s.exec(assignment) ?? [];
  if (path === undefined || text === undefined) {
    throw new UserError(`--set takes path=value, such as training.epochs=3, not "${assignment}".`);
  }
  if (text === '') return [path, undefined];
  const options = alternatives(locate(path, schema).shape ?? {});
  const takesText = options.some((option) => option.type === 'string' && !option.enum && !option.const);
  const isSection = text.startsWith('{') && options.some(({ type }) => type === 'object');
  return [path, takesText && !isSection ? text : parseSettings(text, `--set ${path}`)];
}

export function applySets(raw: unknown, assignments: readonly string[], schema?: z.ZodType): unknown {
  return assignments.reduce(
    (result, assignment) => withSetting(result, ...parseAssignment(assignment, schema)),
    raw,
  );
}

export type SettingValue = string | number | boolean;

/** Every setting by its dotted path. */
export function flatten(section: object, prefix = ''): Record<string, SettingValue> {
  return Object.fromEntries(
    Object.entries(section).flatMap(([key, value]) => {
      if (isMapping(value)) return Object.entries(flatten(value, `${prefix}${key}.`));
      return value === undefined ? [] : [[prefix + key, value]];
    }),
  );
}

export interface Difference {
  path: string;
  /** In the order of the configs, and undefined where one lacks the setting. */
  values: (SettingValue | undefined)[];
}

/** The settings on which configs differ. The name is no setting. */
export function differences(configs: readonly Config[]): Difference[] {
  const flat = configs.map((config) => flatten(config));
  return [...new Set(flat.flatMap(Object.keys))]
    .map((path) => ({ path, values: flat.map((settings) => settings[path]) }))
    .filter(({ path, values }) => path !== 'name' && new Set(values).size > 1);
}

/** One word of a POSIX shell, whatever the text holds. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The values of `--set` that turn `base` into `config`. */
export function assignmentsFrom(base: Config, config: Config): string[] {
  const changes = differences([base, config]).map(({ path, values }) => `${path}=${values[1] ?? ''}`);
  if (config.name !== base.name) changes.push(`name=${config.name ?? ''}`);
  // Removals go first, or removing `dataset` would take the new `dataset.train` with it.
  const isRemoval = (change: string): number => Number(change.indexOf('=') === change.length - 1);
  return changes.toSorted((a, b) => isRemoval(b) - isRemoval(a));
}

/** The command that trains `config`, written as changes to the closest of the presets. */
export function commandFor(config: Config, presets: readonly { name: string; config: Config }[]): string {
  const commands = presets.map((preset) => [
    'spanlab',
    'train',
    preset.name,
    ...assignmentsFrom(preset.config, config).flatMap((assignment) => ['--set', assignment]),
  ]);
  const [shortest = []] = commands.toSorted((a, b) => a.length - b.length);
  return shortest.map(shellWord).join(' ');
}
