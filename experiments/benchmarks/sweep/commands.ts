import { on } from 'node:events';
import { join } from 'node:path';
import { loadModel } from '../../../core/index.ts';
import type { BenchmarkCase } from '../case.ts';
import { secondsFor, sets, startSpanlab } from '../command.ts';
import { ENCODERS, SHAPES, SIZES, sweepCase } from './case.ts';
import type { Input, ModelType } from './inputs.ts';

const QUICK_COMMANDS = [
  '--help',
  'runs',
  'presets',
  'slurm',
  'data list',
  'data show sample',
  'runtime cache',
];

/** Seconds until the command says that training has begun. */
async function firstStep(input: Input): Promise<number> {
  const settings = sets({ ...input.settings, dataset: await input.dataset(), 'training.epochs': 10_000 });
  const training = startSpanlab(input.folder, 'train', 'sample-span', ...settings);
  const begun = async (): Promise<void> => {
    for await (const [text] of on(training.child.stderr!, 'data')) if (text.includes('Training for')) return;
  };
  const seconds = await secondsFor(() => Promise.race([begun(), training]));
  training.child.kill('SIGINT');
  // It saves, and exits as interrupted.
  await training.catch(() => {});
  return seconds;
}

/** The model is loaded before any clock starts, so these are times for each sentence. */
async function modelTimes(input: Input, type: ModelType): Promise<Record<string, number>> {
  using model = await loadModel(await input.model(type), input.compute);
  const sentences = input.samples[type];
  await model.predictSentences(sentences.slice(0, 1));
  const each = (seconds: number): number => (1000 * seconds) / sentences.length;
  return {
    train: each(await input.between(type, 'started', 'step')),
    evaluate: each(await input.between(type, 'step', 'evaluated')),
    predict: each(await secondsFor(() => model.predictSentences(sentences))),
  };
}

async function predictCommand(input: Input, texts: string): Promise<number> {
  return input.time('predict', await input.model(), texts, `--threads=${input.compute.threads}`);
}

async function archiveTimes(input: Input, subject: string): Promise<Record<string, number>> {
  const archive = join(input.folder, `${subject}.tar`);
  return {
    export: await input.time('runs', 'export', subject, '-o', archive),
    import: await secondsFor(() => startSpanlab(join(input.folder, subject), 'runs', 'import', archive)),
  };
}

export const COMMAND_CASES: BenchmarkCase[] = [
  {
    ...sweepCase('start', 's', ['one'], async (input) => {
      const times: Record<string, number> = {};
      for (const command of QUICK_COMMANDS) {
        await input.time(...command.split(' '));
        times[command] = await input.time(...command.split(' '));
      }
      return times;
    }),
    target: { atMost: 0.3 },
  },
  sweepCase('data', 's', SIZES, async (input) => ({
    inspect: await input.time('data', 'inspect', input.source),
    import: await input.time('data', 'import', 'own', '--train', input.source, '--dev', input.test),
    show: await input.time('data', 'show', 'own'),
    export: await input.time('data', 'export', 'own', join(input.folder, 'exported')),
    score: await input.time('score', input.source, input.corpus),
  })),
  sweepCase('first-step', 's', [...SIZES, 'encoder'], firstStep),
  sweepCase('span', 'ms a sentence', SHAPES, (input) => modelTimes(input, 'span')),
  sweepCase('scan', 'ms a sentence', SHAPES, (input) => modelTimes(input, 'scan')),
  sweepCase('weights', 's', ENCODERS, async (input) => ({
    checkpoint: await input.between('span', 'evaluated', 'checkpoint'),
    'model export': await input.time('export', await input.run(), join(input.folder, 'exported model')),
    ...(await archiveTimes(input, await input.run())),
  })),
  sweepCase('first-answer', 's', ENCODERS, async (input) => {
    const [folder, text] = [await input.model(), input.lines().join('')];
    return {
      command: await predictCommand(input, await input.files()),
      program: await secondsFor(async () => {
        using model = await loadModel(folder, input.compute);
        await model.predict(text);
      }),
    };
  }),
  sweepCase('text', 's', SHAPES, async (input) => {
    using model = await loadModel(await input.model(), input.compute);
    const lines = input.lines();
    await model.predict(lines[0]!);
    return {
      string: await secondsFor(() => model.predict(lines.join(''))),
      lines: await secondsFor(() => Array.fromAsync(model.stream(lines))),
      files: await predictCommand(input, await input.files()),
    };
  }),
  sweepCase('study', 's', SIZES, async (input) => ({
    report: await input.time('report', (await input.study()).id),
    list: await input.time('runs'),
    ...(await archiveTimes(input, (await input.study()).id)),
  })),
];
