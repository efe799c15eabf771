import type { Config } from '../../core/config/schema.ts';
import { enoughEpochs } from '../../core/runs/enough-epochs.ts';
import { isPublishedFor, type Preset } from './paper.ts';

/** A dataset starts from its own preset, or from a pretrained encoder's if it has none. */
export function firstPreset(dataset: string, presets: Preset[]): string {
  if (!dataset || dataset === 'sample') return 'sample-span';
  return (
    presets.find((preset) => preset.config.model.type === 'span' && isPublishedFor(dataset, preset))?.name ??
    'genia-span-cpu'
  );
}

/** A preset's config on another dataset, with more epochs if its `sentences` are too few for the preset's own. */
export function onDataset(config: Config, dataset: string, sentences = Infinity): Config {
  const epochs = Math.max(config.training.epochs, enoughEpochs(sentences, config.training));
  return { ...config, dataset, training: { ...config.training, epochs } };
}
