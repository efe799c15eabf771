import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { OnProgress } from '../progress.ts';
import type { Encoder } from './encoder.ts';
import { architectureOf } from './families.ts';
import { CONFIG_FILES, findFile, readJson, requireFile, WEIGHT_FILES } from './folder-files.ts';
import { fetchSnapshot, findSnapshot, type Snapshot } from './hub.ts';
import { readPretrainedWeights } from './pretrained-weights.ts';
import { tinyEncoderFiles } from './tiny.ts';
import { WordTokenizer } from './tokenizer.ts';
import { readTokenizerDefinition, type TokenizerDefinition, writeTokenizerDefinition } from './vocabulary.ts';

export interface OpenOptions {
  onProgress?: OnProgress;
  /** The words that `tiny` builds its vocabulary from. */
  trainingWords?: Iterable<string>;
}

/** Opens an encoder to train from: `tiny`, a folder, or a Hugging Face name. */
export async function openEncoder(name: string, options: OpenOptions = {}): Promise<Encoder> {
  return findEncoder(name, options) ?? openSnapshot(await fetchSnapshot(name, options.onProgress));
}

/** The same without the network: a Hugging Face name that is not in the cache gives undefined. */
export function findEncoder(name: string, { trainingWords = [] }: OpenOptions = {}): Encoder | undefined {
  if (name === 'tiny') {
    const { config, tokenizer } = tinyEncoderFiles(trainingWords);
    return assemble(config, tokenizer, name);
  }
  if (existsSync(name)) return openPretrained(name);
  const snapshot = findSnapshot(name);
  return snapshot && openSnapshot(snapshot);
}

function openSnapshot({ folder, commit }: Snapshot): Encoder {
  return { ...openPretrained(folder), revision: commit };
}

/** Opens a folder that `transformers` or `Encoder.save` wrote. It need not have weights. */
export function openEncoderFolder(folder: string): Encoder {
  const configPath = requireFile(folder, CONFIG_FILES);
  const config = readJson(configPath);
  const architecture = architectureOf(config, configPath);
  const encoder = assemble(config, readTokenizerDefinition(folder), folder);
  const weights = findFile(folder, WEIGHT_FILES);
  return weights ? { ...encoder, readWeights: () => readPretrainedWeights(weights, architecture) } : encoder;
}

/** A folder without weights is refused, since it would quietly train from random ones. */
function openPretrained(folder: string): Encoder {
  const encoder = openEncoderFolder(folder);
  requireFile(folder, WEIGHT_FILES);
  return encoder;
}

function assemble(config: unknown, tokenizer: TokenizerDefinition, origin: string): Encoder {
  const { shape } = architectureOf(config, origin);
  return {
    shape,
    tokenizer: new WordTokenizer(tokenizer, shape, origin),
    save(folder) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, 'config.json'), JSON.stringify(config, null, 2), { flush: true });
      writeTokenizerDefinition(folder, tokenizer);
    },
  };
}
