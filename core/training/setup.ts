import { existsSync, readFileSync } from 'node:fs';
import { configSchema, type Config } from '../config/schema.ts';
import { readSentences } from '../corpus/read.ts';
import type { Sentence } from '../corpus/sentence.ts';
import { textStyleOf } from '../corpus/text-style.ts';
import { writeText } from '../corpus/write.ts';
import type { Encoder } from '../encoder/encoder.ts';
import { openEncoder, openEncoderFolder } from '../encoder/open.ts';
import { UserError } from '../errors.ts';
import type { Model } from '../models/model.ts';
import { MODEL_FORMAT, ModelFolder, type ModelManifest } from '../models/model-folder.ts';
import { buildModel, initializeModel } from '../models/registry.ts';
import { defineTask, needsTrees, recallCeiling, trainingSentences, withQueries } from '../models/task.ts';
import type { OnProgress } from '../progress.ts';
import { startEngine } from '../tensor/engine.ts';
import { loadCheckpoint, type Standing } from './checkpoint.ts';
import type { EventLog } from './event-log.ts';
import type { Plan } from './events.ts';
import { RUN_FORMAT, type RunFolder, type RunManifest } from './run-folder.ts';
import { Schedule } from './schedule.ts';

export interface Splits {
  train: Sentence[];
  dev: Sentence[];
  test?: Sentence[];
}

/** A run that is ready for its next step. */
export interface Setup {
  config: Config;
  data: Splits;
  /** For each training sentence in use, its number in the file, from 1. */
  recordNumbers: number[];
  model: Model;
  schedule: Schedule;
  standing: Standing;
}

interface Listeners {
  onProgress: OnProgress;
  onNotice: (message: string) => void;
}

/** Reads a run's folder, fetches what it needs, and builds the model: from its checkpoint, if it has one. */
export async function setUp(folder: RunFolder, log: EventLog): Promise<Setup> {
  const listeners: Listeners = {
    onProgress: (progress) => log.write({ type: 'progress', ...progress }),
    onNotice: (message) => log.write({ type: 'notice', message }),
  };
  const config = readConfig(folder);
  const { data: bare, recordNumbers } = await readSplits(folder, config);
  const task = defineTask(config.model, bare.train);
  const modelFolder = new ModelFolder(folder.model);

  // A resumed run needs neither the hub nor the folder that its encoder came from.
  const resuming = existsSync(folder.checkpoint);
  const encoder = resuming
    ? openEncoderFolder(modelFolder.encoder)
    : await fetchEncoder(config, bare, listeners);
  const model = buildModel(config.model, task, encoder);
  const engine = await startEngine({ ...config, ...listeners });
  const { data, parser } = await addTrees(config, bare, listeners);

  const standing = loadCheckpoint(folder.checkpoint, model.parameters) ?? { step: 0, evaluatedStep: 0 };
  if (!resuming) {
    initializeModel(model, encoder, config.seed);
    encoder.save(modelFolder.encoder);
    const manifest: ModelManifest = {
      format: MODEL_FORMAT,
      model: withQueries(config.model, task),
      task,
      encoder: config.encoder,
      encoderRevision: encoder.revision,
      parser,
      textStyle: textStyleOf(data.train),
    };
    await writeText(modelFolder.manifest, [JSON.stringify(manifest, null, 2)]);
  }
  noteUnusedQueries(config, task.types, listeners);

  const schedule = new Schedule(data.train.length, config.training, config.seed);
  const ceilings = Object.entries(data).map(([split, sentences]) => [
    split,
    recallCeiling(config.model, task, sentences),
  ]);
  const plan: Plan = {
    ...task,
    totalSteps: schedule.totalSteps,
    stepsPerEpoch: schedule.stepsPerEpoch,
    effectiveBatchSize: schedule.stepSize,
    parameters: model.parameters.size,
    recallCeiling: Object.fromEntries(ceilings) as Plan['recallCeiling'],
    encoderRevision: modelFolder.readManifest().encoderRevision,
    parser,
  };
  log.write({ type: 'started', step: standing.step, plan, ...engine });
  return { config, data, recordNumbers, model, schedule, standing };
}

function readConfig(folder: RunFolder): Config {
  const { format, config } = JSON.parse(readFileSync(folder.manifest, 'utf8')) as RunManifest;
  if (format > RUN_FORMAT)
    throw new UserError(`${folder.path} was written by a newer Spanlab. Update Spanlab.`);
  return configSchema.parse(config);
}

async function readSplits(folder: RunFolder, config: Config): Promise<Pick<Setup, 'data' | 'recordNumbers'>> {
  const all = await readSentences(folder.data('train'));
  const train = trainingSentences(all, config.training.trainFraction);
  const dev = await readSentences(folder.data('dev'));
  const test = existsSync(folder.data('test')) ? { test: await readSentences(folder.data('test')) } : {};
  const numbers = new Map(all.map((sentence, index) => [sentence, index + 1]));
  return { data: { train, dev, ...test }, recordNumbers: train.map((sentence) => numbers.get(sentence)!) };
}

function fetchEncoder({ encoder }: Config, { train }: Splits, { onProgress }: Listeners): Promise<Encoder> {
  return openEncoder(encoder, { onProgress, trainingWords: train.flatMap(({ tokens }) => tokens) });
}

async function addTrees(
  { model }: Config,
  bare: Splits,
  listeners: Listeners,
): Promise<{ data: Splits; parser?: string }> {
  if (model.type !== 'scan' || !needsTrees(model)) return { data: bare };
  const { openParser } = await import('../syntax/parser.ts');
  const parser = await openParser(model.parser, Object.values(bare).flat() as Sentence[], listeners);
  try {
    const data = { train: await parser.withTrees(bare.train), dev: await parser.withTrees(bare.dev) };
    return {
      data: bare.test ? { ...data, test: await parser.withTrees(bare.test) } : data,
      parser: parser.name,
    };
  } finally {
    parser.close();
  }
}

function noteUnusedQueries({ model }: Config, types: string[], { onNotice }: Listeners): void {
  const unused =
    model.type === 'scan' ? Object.keys(model.queries).filter((type) => !types.includes(type)) : [];
  if (unused.length > 0)
    onNotice(
      `model.queries names ${unused.join(', ')}, which the training set lacks. Its types are ${types.join(', ')}.`,
    );
}
