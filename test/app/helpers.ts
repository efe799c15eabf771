import type { Locator, Page } from '@playwright/test';

/** A panel or a figure, by its title. */
export const figure = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

export const lineOf = (page: Page, title: string, label: string) =>
  figure(page, title)
    .locator(`[data-kind=main][data-series=${JSON.stringify(label)}] path`)
    .first();

/** An option may have a description after its name. */
export async function choose(page: Page, field: string, option: string) {
  await page.getByRole('combobox', { name: field, exact: true }).first().click();
  await page.getByRole('option', { name: new RegExp(`^${RegExp.escape(option)}(\\s|$)`) }).click();
}

/** Drops real files, as a file manager would. */
export async function drop(target: Locator, files: string[]) {
  const { x, y } = (await target.boundingBox())!;
  const session = await target.page().context().newCDPSession(target.page());
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', {
      type,
      x: x + 5,
      y: y + 5,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

/** The steps of one series in a chart's CSV. */
export function stepsIn(csv: Buffer, series: string) {
  const rows = String(csv)
    .trim()
    .split(/\r?\n/)
    .map((row) => row.split(','));
  return rows.filter(([name]) => name === series).map(([, step]) => Number(step));
}
