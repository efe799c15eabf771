import type { Page } from '@playwright/test';
import { Workspace } from '../../core/store/workspace.ts';
import type { BenchmarkCase, Measurement, Session } from './case.ts';
import { sets, startSpanlab, train } from './command.ts';
import { importMsra } from './corpus.ts';
import { seedWorkspace } from './large-workspace.ts';
import { click, go, inApp, MARK_OLD, timeUntil, type View } from './window.ts';

const ROUNDS = 3;
const NEW_SENTENCE = 'svg[role=group]:not([data-old])';
const CHART_TO_COME = '[data-chart][aria-busy=true]';

interface Filled {
  workspace: string;
  /** The runs with the longest curves, the longest first. */
  long: string[];
}

async function fill(path: string): Promise<Filled> {
  await importMsra(path);
  using workspace = new Workspace(path);
  return { workspace: path, long: await seedWorkspace(workspace) };
}

/** In the order in which they are opened. */
function viewsOf({ long }: Filled): Record<string, View> {
  const sentences = '/datasets/view?name=msra&tab=sentences';
  return {
    datasets: [go('/datasets'), '[aria-label="In this workspace"]'],
    'dataset charts': [go('/datasets/view?name=msra'), '[aria-label="Entity lengths"] [data-bar]'],
    sentences: [go(sentences), '[data-source=gold]'],
    'last page': [`${MARK_OLD}; ${go(`${sentences}&page=2000`)}`, NEW_SENTENCE],
    search: [`${MARK_OLD}; ${go(`${sentences}&search=${encodeURIComponent('北京大学')}`)}`, NEW_SENTENCE],
    runs: [go('/runs'), '[aria-rowindex="12"]'],
    'sorting runs': [click('th:nth-child(2) button'), 'th:nth-child(2)[aria-sort]'],
    'one run': [go(`/runs/${long[0]}`), '[aria-label="Training loss"] [data-kind=main]'],
    'its scores': [go(`/runs/${long[0]}?tab=scores`), '[aria-label=Test] td'],
    compare: [go(`/compare?runs=${long.join()}`), '[aria-label="Training loss"] [data-kind=main]'],
    'new run': [go('/new'), '[aria-label=Training] input'],
    'try it': [go('/try'), 'textarea, .mantine-EmptyState-root'],
    settings: [go('/settings'), '[aria-label=Workspace] dl'],
  };
}

/** The slowest view's median. Each round starts from a page that has fetched and drawn none of them. */
async function timeViews(page: Page, filled: Filled): Promise<Measurement> {
  const times = new Map<string, number[]>();
  for (let round = 0; round < ROUNDS; round++) {
    await page.evaluate(go('/nowhere'));
    await page.reload();
    await page.getByRole('link', { name: 'Go to the runs' }).waitFor();
    for (const [name, [action, selector]] of Object.entries(viewsOf(filled))) {
      // As long as a quick user looks at a screen.
      await page.waitForTimeout(700);
      const drawn = `main:not(:has(${CHART_TO_COME})) :is(${selector})`;
      times.set(name, [...(times.get(name) ?? []), await timeUntil(page, action, drawn)]);
    }
  }
  const medians = [...times].map(
    ([name, all]) => [name, all.toSorted((a, b) => a - b)[ROUNDS >> 1]!] as const,
  );
  return {
    unit: 'ms',
    ours: Math.max(...medians.map(([, time]) => time)),
    details: Object.fromEntries(medians),
  };
}

async function timeViewsWhileTraining(page: Page, filled: Filled): Promise<Measurement> {
  const run = await train(filled.workspace, 'sample-span', ...sets({ 'training.epochs': 1000 }), '--detach');
  try {
    await page.getByText(/^Step \d/).waitFor({ timeout: 600_000 });
    return await timeViews(page, filled);
  } finally {
    await startSpanlab(filled.workspace, 'runs', 'cancel', run);
  }
}

export const VIEW_CASES: BenchmarkCase[] = Object.entries({
  views: timeViews,
  'views-training': timeViewsWhileTraining,
}).map(([name, time]) => ({
  name,
  target: { atMost: 200 },
  measure: (session: Session) => inApp(session, fill, time),
}));
