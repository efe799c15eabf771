import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import type { Measurement, Session } from './case.ts';

/** Opens the real app on a new workspace, once `fill` has put something in it. */
export async function inApp<Filled>(
  { scratch }: Session,
  fill: (workspace: string) => Promise<Filled>,
  measure: (page: Page, filled: Filled) => Promise<Measurement>,
): Promise<Measurement> {
  const { launchApp, prepareApp } = await import('../../scripts/app-driver.ts');
  const workspace = mkdtempSync(join(scratch, 'app-'));
  const filled = await fill(workspace);
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(await prepareApp());
  const app = cleanUp.adopt(await launchApp(workspace, join(workspace, 'profile')), (opened) =>
    opened.close(),
  );
  const page = await app.firstWindow();
  await page.getByRole('table', { name: 'Runs' }).waitFor();
  return await measure(page, filled);
}

/** Milliseconds from a script's action to the frame after the selector first matches. */
export function timeUntil(page: Page, action: string, selector: string): Promise<number> {
  return page.evaluate(`(async () => {
    const start = performance.now();
    ${action};
    while (!document.querySelector(${JSON.stringify(selector)})) {
      if (performance.now() - start > 60000) throw new Error('The view did not appear.');
      await new Promise(requestAnimationFrame);
    }
    await new Promise((drawn) => setTimeout(drawn));
    return performance.now() - start;
  })()`);
}

export const click = (selector: string): string =>
  `document.querySelector(${JSON.stringify(selector)}).dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }))`;
