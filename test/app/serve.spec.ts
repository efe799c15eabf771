import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { bundledPath } from '../../core/paths.ts';
import { findProgram } from '../../scripts/app-driver.ts';
import { expect, test } from './fixture.ts';
import { figure, stepsIn } from './helpers.ts';

const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');
test.skip(!executablePath && !process.env.CI, 'There is no Chromium on the PATH.');

test('a browser gets the same interface from `spanlab serve`', async ({ lab }) => {
  const server = spawn(process.execPath, [
    bundledPath('bin/spanlab.js'),
    '--workspace',
    lab.workspace,
    'serve',
    '--port',
    '0',
  ]);
  const exited = once(server, 'exit');
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(async () => {
    server.kill();
    await exited;
  });
  const address = new URL(String((await once(server.stdout, 'data'))[0]));
  const browser = cleanup.use(await chromium.launch({ executablePath }));
  const page = await browser.newPage();

  expect((await page.goto(address.origin))!.status()).toBe(401);
  await page.goto(address.href);
  lab.watch(page);
  await page.getByRole('link', { name: 'Datasets' }).click();
  expect(page.url()).not.toContain('token');
  await page.reload();

  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Choose files' }).click();
  await (await chooser).setFiles(bundledPath('experiments/sample/train.jsonl'));
  await page.getByLabel('Name', { exact: true }).fill('uploaded');
  await page.getByRole('button', { name: 'Import dataset' }).click();
  await expect(figure(page, 'Origin')).toContainText('held out');

  const sets = ['dataset=uploaded', 'training.epochs=1', 'threads=1'];
  const training = lab.spanlab('train', 'sample-span', ...sets.flatMap((set) => ['--set', set]));
  await page.getByRole('link', { name: 'Runs', exact: true }).click();
  await page.getByRole('table', { name: 'Runs' }).getByRole('link').click();
  const { run, test: scores, dev } = await training;
  expect(scores).toBeNull();
  await expect(page.getByRole('group', { name: 'Best dev F1' })).toContainText((100 * dev.f1).toFixed(2));

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export Training loss' }).click();
  await page.getByRole('menuitem', { name: 'Save as CSV' }).click();
  expect(stepsIn(readFileSync(await (await download).path()), 'loss')).toHaveLength(lab.stored(run).step);

  expect(lab.errors).toEqual([]);
  server.kill('SIGINT');
  expect(await exited).toEqual([0, null]);
  await expect(page.getByText('The server does not answer')).toBeVisible();
  await page.close();
  lab.errors.length = 0;
});
