import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../errors.ts';
import type { OnProgress } from '../progress.ts';
import type { Encoder } from './encoder.ts';
import { architectureOf } from './families.ts';
import { CONFIG_FILES, findFile, readJson, requireFile, WEIGHT_FILES } from './folder-files.ts';
import { readPretrainedWeights } from './pretrained-weights.ts';
import { tinyEncoderFiles } from './tiny.ts';
import { WordTokenizer } from './tokenizer.ts';
import { readTokenizerDefinition, type TokenizerDefinition } from './vocabulary.ts';

export interface OpenOptions {
  onProgress?: OnProgress;
  /** The words that `tiny` builds its vocabulary from. */
  trainingWords?: Iterable<string>;
}

/** `name` or `owner/name`, and optionally `@` and a branch, tag or commit. */
const HUB_NAME = /^((?:\w[\w.-]*\/)?\w[\w.-]*)(?:@(\w[\w.-]*))?$/;

/** Opens an encoder to train from: `tiny`, a folder, or a Hugging Face name. */
export async function openEncoder(name: string, options: OpenOptions = {}): Promise<Encoder> {
  if (name === 'tiny') {
    const { config, tokenizer } = tinyEncoderFiles(options.trainingWords ?? []);
    return assemble(config, tokenizer, name);
  }
  if (existsSync(name)) return openPretrained(name);

  const [, repository, revision = 'main'] = HUB_NAME.exec(name) ?? [];
  if (!repository) throw new UserError(`There is no encoder folder ${name}.`);
  const { fetchSnapshot } = await import('./hub.ts');
  const { folder, commit } = await fetchSnapshot(repository, revision, options.onProgress);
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
      writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(tokenizer), { flush: true });
    },
  };
}
