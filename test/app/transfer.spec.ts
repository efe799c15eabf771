import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from './fixture.ts';
import { choose } from './helpers.ts';

test('a run, its model and a dataset leave the workspace, and the run comes back', async ({ app, lab }) => {
  const { page } = app;
  const sets = ['training.epochs=1', 'training.trainFraction=0.2', 'threads=1'];
  const { run } = await lab.spanlab('train', 'sample-span', ...sets.flatMap((set) => ['--set', set]));
  const dialog = page.getByRole('dialog');
  const act = async (action: string) => {
    await page.getByRole('button', { name: 'More actions' }).click();
    await page.getByRole('menuitem', { name: action }).click();
    await expect(page.getByRole('menu')).toHaveCount(0);
  };
  const submit = async (path: string, action: string) => {
    await app.willChoose(path);
    await dialog.getByRole('button', { name: /: choose a/ }).click();
    await expect(dialog.getByRole('textbox', { name: /Folder|Archive/ })).toHaveValue(path);
    await dialog.getByRole('button', { name: action }).click();
    await expect(dialog).toBeHidden();
  };

  await app.go('/datasets/view?name=sample');
  await act('Export');
  await choose(page, 'Format', 'w2ner');
  await submit(join(lab.folder, 'data'), 'Export');
  expect(JSON.parse(readFileSync(join(lab.folder, 'data', 'dev.json'), 'utf8'))).toHaveLength(80);
  await page.getByRole('alert').filter({ hasText: 'cannot hold' }).getByRole('button').click();

  await app.go(`/runs/${run}`);
  await act('Export the model');
  await submit(join(lab.folder, 'model'), 'Export');
  expect(existsSync(join(lab.folder, 'model', 'README.md'))).toBe(true);
  await act('Export as an archive');
  await submit(lab.folder, 'Export');
  await act('Delete');
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByRole('heading', { name: 'Welcome to Spanlab' })).toBeVisible();
  await page.getByRole('button', { name: 'Import runs' }).click();
  await submit(join(lab.folder, `${run}.tar`), 'Import');
  await expect(page.getByRole('row', { name: /sample-span.*finished/ })).toBeVisible();
});

test('a download that fails says why, and can be tried again', async ({ app, lab }) => {
  let requests = 0;
  await using mirror = createServer((_request, response) => {
    requests++;
    response.writeHead(404, { connection: 'close' }).end();
  });
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  const settings = {
    SPANLAB_DATA_MIRROR: `http://127.0.0.1:${mirror.address().port}`,
    SPANLAB_CACHE: join(lab.folder, 'cache'),
  };
  await app.inMain((_, variables) => void Object.assign(process.env, variables), settings);

  await app.go('/datasets');
  await app.page.getByRole('button', { name: 'Get Resume' }).click();
  await expect(app.page.getByRole('alert')).toContainText('404');
  const before = requests;
  await app.page.getByRole('button', { name: 'Try again' }).click();
  await expect.poll(() => requests).toBeGreaterThan(before);
  await expect(app.page.getByRole('alert')).toContainText('404');
});
