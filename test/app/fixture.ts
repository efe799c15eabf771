import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test as base, type ElectronApplication, expect, type Page } from '@playwright/test';
import { bundledPath } from '../../core/paths.ts';
import { getRun } from '../../core/store/runs.ts';
import { Workspace } from '../../core/store/workspace.ts';
import { launchApp } from '../../scripts/app-driver.ts';

export { expect };

/** A scratch folder with a workspace, and the command line on it. */
export class Lab {
  readonly folder = mkdtempSync(join(tmpdir(), 'spanlab é '));
  readonly workspace = join(this.folder, 'workspace');
  /** What pages threw or logged as errors, breaches of the content policy among them. A test must leave none. */
  readonly errors: string[] = [];
  #frozen?: number;

  /** Runs a command with `--json`. */
  async spanlab(...args: string[]) {
    const command = [bundledPath('bin/spanlab.js'), '--workspace', this.workspace, '--json', ...args];
    return JSON.parse((await promisify(execFile)(process.execPath, command)).stdout);
  }

  /** A run as the store has it. */
  stored(run: string) {
    const workspace = new Workspace(this.workspace);
    try {
      return getRun(workspace, run);
    } finally {
      workspace.close();
    }
  }

  /** Lets a run take a few more steps and then holds its trainer still, so that it cannot end early on a fast machine. */
  async advance(run: string) {
    const { step } = this.stored(run);
    this.thaw();
    const hasAdvanced = ({ status, step: now }) => status === 'running' && now > step + 5;
    await expect.poll(() => hasAdvanced(this.stored(run)), { intervals: [50], timeout: 300_000 }).toBe(true);
    this.#frozen = this.stored(run).placement.pid;
    process.kill(this.#frozen, 'SIGSTOP');
  }

  thaw(signal = 'SIGCONT') {
    if (this.#frozen) process.kill(this.#frozen, signal);
    this.#frozen = undefined;
  }

  watch(page: Page) {
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  /** Trainers outlive the app by design, so a test that fails midway would leave them running. */
  async remove() {
    this.thaw();
    for (const { run, status } of await this.spanlab('runs')) {
      if (status === 'queued' || status === 'running') await this.spanlab('runs', 'cancel', run);
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** The real Electron app. `page` is a new object after each `open`. */
export class App {
  readonly lab: Lab;
  electron!: ElectronApplication;
  page!: Page;

  constructor(lab: Lab) {
    this.lab = lab;
  }

  async open() {
    this.electron = await launchApp(this.lab.workspace, join(this.lab.folder, 'profile'));
    this.page = await this.electron.firstWindow();
    this.lab.watch(this.page);
    await this.page.getByRole('navigation', { name: 'Main' }).waitFor();
  }

  /**
   * Runs a function in the main process, on a turn of its own. A plain `evaluate` can interrupt busy code, and its
   * settled promise may then be collected before the answer is sent.
   */
  inMain(work, argument?) {
    return this.electron.evaluate(
      async (electron, [source, value]) => {
        await new Promise((resolve) => setTimeout(resolve));
        return process.getBuiltinModule('node:vm').runInThisContext(`(${source})`)(electron, value);
      },
      [String(work), argument],
    );
  }

  /** Playwright's own `close` would wait for the trainers too, since they inherit its pipes. */
  async close() {
    if (this.page.isClosed()) return;
    const exited = once(this.electron.process(), 'exit');
    await this.inMain(({ BrowserWindow, app }) => {
      setImmediate(() =>
        process.platform === 'darwin' ? app.quit() : BrowserWindow.getAllWindows()[0].close(),
      );
    });
    await exited;
  }

  go(address: string) {
    return this.page.evaluate((hash) => void (location.hash = hash), address);
  }

  /** Answers the native dialog for a folder from now on, which Playwright cannot reach. */
  willChoose(...paths: string[]) {
    return this.inMain(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
    }, paths);
  }

  /** Does something that brings up the native Save dialog, and returns what was saved. */
  async saved(act: () => Promise<unknown>) {
    const path = join(mkdtempSync(join(this.lab.folder, 'saved-')), 'file');
    await this.inMain(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
    await act();
    await expect.poll(() => existsSync(path) && readFileSync(path).length).toBeGreaterThan(0);
    return readFileSync(path);
  }

  exported(figure: string, format: 'SVG' | 'PNG' | 'CSV' | 'JSONL') {
    return this.saved(async () => {
      const named = { name: `Export ${figure}`, exact: true };
      await this.page.getByRole('button', named).click();
      await this.page
        .getByRole('menu', named)
        .getByRole('menuitem', { name: `Save as ${format}` })
        .click();
      await this.page.getByRole('menu', named).waitFor({ state: 'detached' });
    });
  }
}

export const test = base.extend<{ lab: Lab; app: App }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async lab({}, use) {
    const lab = new Lab();
    await use(lab);
    await lab.remove();
    expect(lab.errors).toEqual([]);
  },
  async app({ lab }, use, testInfo) {
    testInfo.skip(Boolean(process.env.SPANLAB_TEST_NO_APP), process.env.SPANLAB_TEST_NO_APP);
    const app = new App(lab);
    await app.open();
    await use(app);
    if (testInfo.status !== 'passed' && !app.page.isClosed())
      await app.page.screenshot({ path: testInfo.outputPath('last.png') });
    await app.close();
  },
});
