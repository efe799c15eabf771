import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { bundledPath } from '../paths.ts';
import type { Config } from './schema.ts';
import { parseConfig, parseSettings } from './validate.ts';

export interface Preset {
  name: string;
  /** The comment that the preset's file begins with. */
  description: string;
  config: Config;
}

const FOLDER = bundledPath('experiments', 'presets');

export function presetNames(): string[] {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith('.yaml'));
  return files.map((file) => basename(file, '.yaml')).toSorted();
}

export function presetPath(name: string): string {
  return `${FOLDER}/${name}.yaml`;
}

export function readPreset(name: string): Preset {
  const text = readFileSync(presetPath(name), 'utf8');
  const comment = /^(#.*\s+)*/.exec(text)![0];
  const description = comment.replaceAll(/\s*^#\s*/gm, ' ').trim();
  return { name, description, config: parseConfig(parseSettings(text, name), `The preset ${name}`) };
}

export function listPresets(): Preset[] {
  return presetNames().map(readPreset);
}
