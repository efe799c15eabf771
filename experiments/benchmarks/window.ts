import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { cachePath } from '../../core/paths.ts';
import type { Measurement, Session } from './case.ts';
import { startSpanlab } from './command.ts';

/** Opens the interface on a workspace, and leaves to `cleanUp` what closes it. */
type Opener = (workspace: string, cleanUp: AsyncDisposableStack) => Promise<() => Promise<Page>>;

const driver = () => import('../../scripts/app-driver.ts');

/** Each does what a user has done long before, and returns the step that they would wait for. */
const OPENERS = {
  async app(workspace, cleanUp) {
    const { launchApp, prepareApp } = await driver();
    cleanUp.defer(await prepareApp());
    // As `spanlab` does before it opens the app.
    process.env.NODE_COMPILE_CACHE ??= cachePath('code');
    return async () => cleanUp.use(await launchApp(workspace, join(workspace, 'profile'))).firstWindow();
  },
  async browser(workspace, cleanUp) {
    const [{ chromium }, { findProgram }] = await Promise.all([import('@playwright/test'), driver()]);
    const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');
    const page = await cleanUp.use(await chromium.launch({ executablePath })).newPage();
    return async () => {
      const server = startSpanlab(workspace, 'serve', '--port', '0');
      cleanUp.defer(async () => {
        server.child.kill();
        await server;
      });
      const [address] = await once(server.child.stdout!, 'data');
      await page.goto(address);
      return page;
    };
  },
} satisfies Record<string, Opener>;

export const WINDOWS = Object.keys(OPENERS) as (keyof typeof OPENERS)[];

/** The real interface, and the time that it took to show the workspace's runs. */
export async function openWindow(
  kind: keyof typeof OPENERS,
  workspace: string,
  cleanUp: AsyncDisposableStack,
): Promise<{ page: Page; milliseconds: number }> {
  const open = await OPENERS[kind](workspace, cleanUp);
  const start = performance.now();
  const page = await open();
  await page.waitForLoadState('domcontentloaded');
  await timeUntil(page, '', '[aria-label=Runs] [aria-rowindex="2"]');
  return { page, milliseconds: performance.now() - start };
}

/** Opens the app on a new workspace, once `fill` has put something in it. */
export async function inApp<Filled>(
  { scratch }: Session,
  fill: (workspace: string) => Promise<Filled>,
  measure: (page: Page, filled: Filled) => Promise<Measurement>,
): Promise<Measurement> {
  const workspace = mkdtempSync(join(scratch, 'app-'));
  const filled = await fill(workspace);
  await using cleanUp = new AsyncDisposableStack();
  return await measure((await openWindow('app', workspace, cleanUp)).page, filled);
}

/** A script that brings a view up, and what is there only once it has been drawn. */
export type View = [action: string, selector: string];

/** Milliseconds from a script's action to the frame after the selector first matches. */
export function timeUntil(page: Page, action: string, selector: string): Promise<number> {
  return page.evaluate(`(async () => {
    const [start, selector] = [performance.now(), ${JSON.stringify(selector)}];
    ${action};
    while (!document.querySelector(selector)) {
      if (performance.now() - start > 30000)
        throw new Error(selector + ' did not appear in: ' + document.querySelector('main')?.innerText.slice(0, 300));
      await new Promise(requestAnimationFrame);
    }
    await new Promise((drawn) => setTimeout(drawn));
    return performance.now() - start;
  })()`);
}

export const go = (address: string): string => `location.hash = ${JSON.stringify(address)}`;

export const click = (selector: string): string =>
  `document.querySelector(${JSON.stringify(selector)}).dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }))`;

/** Lets a selector tell the sentences that an action brings from those that it replaces. */
export const MARK_OLD = `document.querySelectorAll('main :is(svg, article)').forEach((old) => (old.dataset.old = ''))`;
