import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { _electron, chromium, expect, test } from '@playwright/test';
import { bundledPath } from '../../core/paths.ts';
import { Machine } from './machine.ts';

const QUIETLY = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];
let machine: Machine;

test.skip(process.platform !== 'linux', 'The paths of installed programs are those of Linux.');
test.beforeAll(() => (machine = new Machine()).copySource());
test.afterAll(() => machine.remove());

const electron = (): string => createRequire(import.meta.url)('electron');

async function expectToTrain(spanlab: string) {
  const settings = ['--set', 'training.epochs=1'];
  const result = JSON.parse(await machine.run(spanlab, ['train', 'sample-span', '--json', ...settings]));
  expect(result).toMatchObject({ status: 'finished', engine: expect.stringMatching(/^(tensorflow|torch)$/) });
}

/** Runs the bare command. Electron is given a debugging port on the way, through which its window can be seen. */
async function expectToOpenTheApp(spanlab: string) {
  const dist = mkdtempSync(join(machine.home, 'electron-'));
  writeFileSync(
    join(dist, 'electron'),
    '#!/bin/sh\nexec "$ELECTRON" "$@" --remote-debugging-port=0 --disable-gpu\n',
    { mode: 0o755 },
  );
  const env = { ...machine.env, ELECTRON: electron(), ELECTRON_OVERRIDE_DIST_PATH: dist };
  const app = spawn(spanlab, { env, cwd: machine.home, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(app, 'exit');
  try {
    let log = '';
    for await (const line of createInterface(app.stderr)) if ((log += `${line}\n`).includes('ws://')) break;
    app.stderr.resume();
    expect(log).toContain('ws://');
    const [window] = (await chromium.connectOverCDP(/ws:\S+/.exec(log)![0])).contexts();
    const page = window!.pages()[0] ?? (await window!.waitForEvent('page'));
    await expect(page.getByText('sample-span').first()).toBeVisible();
  } finally {
    app.kill();
    await ended;
  }
}

test('installed from its tarball, it sets up an engine, trains, opens the app and serves as a library', async () => {
  const [{ filename }] = JSON.parse(await machine.run('npm', ['pack', '--json'], machine.source));
  const prefix = join(machine.home, 'global');
  await machine.run('npm', [
    'install',
    '--global',
    '--prefix',
    prefix,
    join(machine.source, filename),
    ...QUIETLY,
  ]);
  const installed = join(prefix, 'lib/node_modules/spanlab');
  expect(existsSync(join(installed, 'node_modules/@tensorflow/tfjs-node-gpu'))).toBe(false);

  const spanlab = join(prefix, 'bin/spanlab');
  await machine.run(spanlab, ['runtime', 'install', 'tensorflow', '--cpu']);
  await expectToTrain(spanlab);
  await expectToOpenTheApp(spanlab);

  const program = `import { score } from 'spanlab'; console.log(score([[{ start: 0, end: 1, type: 'A' }]], [[]]).fn)`;
  expect(await machine.run(process.execPath, ['--eval', program], join(prefix, 'lib'))).toMatch(/1/);
});

test('installed from a git URL, it trains and opens the app', async () => {
  const project = join(machine.home, 'project');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  await machine.run('npm', ['install', `git+${pathToFileURL(machine.source).href}`, ...QUIETLY], project);

  const spanlab = join(project, 'node_modules/.bin/spanlab');
  await expectToTrain(spanlab);
  await expectToOpenTheApp(spanlab);
});

test('the packaged app trains the sample with no Node on the PATH', async () => {
  const release = join(machine.home, 'release');
  const options = [`-c.electronDist=${dirname(electron())}`, `-c.directories.output=${release}`];
  // In the checkout itself, since electron-builder misses indirect dependencies behind a linked node_modules.
  await machine.run('npm', ['run', 'package', '--', '--linux', 'dir', ...options], bundledPath());

  // It carries all that the engines are built and loaded with.
  const resources = join(release, 'linux-unpacked/resources');
  const node = join(resources, 'node/bin/node');
  await machine.run(
    node,
    ['bin/spanlab.js', 'runtime', 'install', 'tensorflow', '--cpu', '--force'],
    join(resources, 'app'),
  );
  await machine.run(
    node,
    ['--eval', `require('koffi'); require('@tensorflow/tfjs-backend-wasm')`],
    join(resources, 'app'),
  );

  const app = await _electron.launch({
    executablePath: join(release, 'linux-unpacked/spanlab'),
    args: ['--disable-gpu'],
    env: {
      ...machine.env,
      PATH: mkdtempSync(join(machine.home, 'empty-')),
      SPANLAB_HOME: join(machine.home, 'new workspace'),
    },
  });
  try {
    const page = await app.firstWindow({ timeout: 120_000 });
    await page.getByRole('button', { name: 'Train the sample' }).click();
    const outcome = page.locator('header').getByText(/^(finished|failed|interrupted)$/);
    await expect(outcome).toHaveText('finished', { timeout: 500_000 });
    await expect(page.getByRole('main')).toContainText(/tensorflow/i);
  } finally {
    await app.close();
  }
});
