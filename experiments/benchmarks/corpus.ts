import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { MSRA } from '../../core/corpus/catalogue/addresses.ts';
import { download, unpack } from '../../core/corpus/catalogue/download.ts';
import { readSentences } from '../../core/corpus/read.ts';
import { readSource } from '../../core/corpus/source.ts';
import { writeText } from '../../core/corpus/write.ts';
import { bundledPath } from '../../core/paths.ts';
import { findSentences } from '../../core/store/datasets.ts';
import { Workspace } from '../../core/store/workspace.ts';
import type { BenchmarkCase, Session } from './case.ts';

const run = promisify(execFile);
const SPANLAB = bundledPath('bin', 'spanlab.js');
const LOCAL_MSRA = bundledPath('../shared/data/msra/msra_train_bio.gz');
/** Enough copies of the sample's text for every buffer and cache to have filled. */
const SAMPLE_COPIES = 20;

function repeated(text: string, copies: number): string[] {
  return Array.from({ length: copies }, () => text);
}

/** Times the whole command, from the start of its process to a stored dataset. */
async function importMsra(
  { scratch }: Session,
  copies: number,
): Promise<{ seconds: number; workspace: string }> {
  const workspace = mkdtempSync(join(scratch, 'corpus-'));
  const train = join(workspace, 'train');
  const source = existsSync(LOCAL_MSRA) ? LOCAL_MSRA : await unpack(await download(MSRA), 'msra_train_bio');
  await writeText(train, repeated(`${(await readSource(source)).text}\n`, copies));
  const start = performance.now();
  await run(process.execPath, [
    SPANLAB,
    '--workspace',
    workspace,
    'data',
    'import',
    'msra',
    '--train',
    train,
  ]);
  return { seconds: (performance.now() - start) / 1000, workspace };
}

/** The resident bytes of a process and its children. */
async function memoryOf(pid: number): Promise<number> {
  const { stdout } = await run('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  return rows.reduce(
    (sum, [own, parent, kilobytes]) => (own === pid || parent === pid ? sum + 1024 * kilobytes! : sum),
    0,
  );
}

async function peakMemoryOf(args: string[]): Promise<number> {
  const child = spawn(process.execPath, [SPANLAB, ...args], { stdio: 'ignore' });
  const ended = once(child, 'close');
  let peak = 0;
  while (!(await Promise.race([ended, setTimeout(100)]))) peak = Math.max(peak, await memoryOf(child.pid!));
  if (child.exitCode !== 0) throw new Error(`spanlab ${args.join(' ')} failed.`);
  return peak;
}

export const CORPUS_CASES: BenchmarkCase[] = [
  {
    name: 'import-msra',
    target: { atMost: 5 },
    measure: async (session) => ({ unit: 's', ours: (await importMsra(session, 1)).seconds }),
  },
  {
    name: 'import-tenfold',
    target: { atMost: 12 },
    measure: async (session) => ({
      unit: 's',
      baseline: (await importMsra(session, 1)).seconds,
      ours: (await importMsra(session, 10)).seconds,
      details: { ours: "ten copies of MSRA's training file", baseline: 'one copy' },
    }),
  },
  {
    name: 'search-msra',
    target: { atMost: 200 },
    async measure(session) {
      using workspace = new Workspace((await importMsra(session, 1)).workspace);
      const queries = [
        { offset: 40_000 },
        { search: '北京', type: 'ORG' },
        { search: 'in no sentence' },
        { nestedOnly: true },
      ];
      const times = queries.map((query) => {
        const start = performance.now();
        findSentences(workspace, 'msra', { split: 'train', offset: 0, limit: 50, ...query });
        return performance.now() - start;
      });
      return {
        unit: 'ms',
        ours: Math.max(...times),
        details: { ours: `the slowest of ${queries.length} queries` },
      };
    },
  },
  {
    name: 'predict-memory',
    target: { atMost: 1.2 },
    async measure({ scratch, options }) {
      const folder = mkdtempSync(join(scratch, 'corpus-'));
      const settings = [
        'name=model',
        'training.epochs=2',
        `engine=${options.engine}`,
        `threads=${options.threads}`,
      ].flatMap((one) => ['--set', one]);
      await run(process.execPath, [SPANLAB, '--workspace', folder, 'train', 'sample-span', ...settings]);
      const sentences = await readSentences(bundledPath('experiments', 'sample', 'train.jsonl'));
      const text = sentences.map(({ tokens }) => `${tokens.join(' ')} `).join('');
      const megabytesFor = async (copies: number): Promise<number> => {
        const input = join(folder, 'input.txt');
        await writeText(input, repeated(text, copies));
        return (
          (await peakMemoryOf([
            '--workspace',
            folder,
            'predict',
            'model',
            input,
            '--threads',
            String(options.threads),
          ])) / 1e6
        );
      };
      const count = SAMPLE_COPIES * sentences.length;
      return {
        unit: 'MB',
        baseline: await megabytesFor(SAMPLE_COPIES),
        ours: await megabytesFor(10 * SAMPLE_COPIES),
        details: { ours: `${10 * count} sentences on one line`, baseline: `${count} sentences` },
      };
    },
  },
];
