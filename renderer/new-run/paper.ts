import type { Config } from '../../core/config/schema.ts';
import { differences, type SettingValue } from '../../core/config/settings.ts';
import type { Outputs } from '../api/client.ts';

export type Preset = Outputs['presets']['list'][number];

/** Whether a preset has the paper's settings for this dataset. Users may have imported it as `GENIA`. */
export function isPublishedFor(dataset: unknown, { published, config }: Preset): boolean {
  return published !== null && typeof dataset === 'string' && config.dataset === dataset.toLowerCase();
}

/** The preset that follows the model's paper: on this dataset, else the one that the user began with, else on GENIA. */
export function paperPresetFor(
  settings: Record<string, SettingValue>,
  presets: Preset[],
  start?: string,
): Preset | undefined {
  const ofModel = presets.filter(
    ({ config, published }) => published && config.model.type === settings['model.type'],
  );
  return (
    ofModel.find((preset) => isPublishedFor(settings.dataset, preset)) ??
    ofModel.find(({ name }) => name === start) ??
    ofModel.find((preset) => isPublishedFor('genia', preset))
  );
}

/** Whether a setting is one that a paper fixes, rather than one of this machine or this run. */
export function isOfMethod(path: string): boolean {
  return /^(encoder|model\..+|training\.(?!checkpointMinutes).+)$/.test(path);
}

export function countDepartures(config: Config, paper: Preset): number {
  return differences([config, paper.config]).filter(({ path }) => isOfMethod(path)).length;
}
