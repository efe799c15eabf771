import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { bundledPath } from '../../core/paths.ts';

/** A user's machine: an awkward path, an empty cache, and its own Node, however old, in place of the checkout's. */
export class Machine {
  readonly home = mkdtempSync(join(tmpdir(), 'Zoë à la mer '));
  readonly source = join(this.home, 'source');
  readonly env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(npm_|NODE$|INIT_CWD)/.test(name)),
    ),
    PATH: process.env
      .PATH!.split(delimiter)
      .filter((folder) => !folder.includes('node_modules'))
      .join(delimiter),
    SPANLAB_CACHE: join(this.home, 'cache'),
    SPANLAB_HOME: join(this.home, 'workspace'),
    XDG_CONFIG_HOME: join(this.home, 'config'),
  };

  async run(program: string, args: string[], cwd = this.home) {
    mkdirSync(cwd, { recursive: true });
    return (await promisify(execFile)(program, args, { cwd, env: this.env, maxBuffer: 1e8 })).stdout;
  }

  /** Makes a repository of the work tree as it is now. It borrows the checkout's modules, to build with. */
  async copySource() {
    const listed = await this.run('git', ['ls-files', '-z', '-co', '--exclude-standard'], bundledPath());
    for (const file of listed.split('\0').filter((path) => path && existsSync(bundledPath(path)))) {
      cpSync(bundledPath(file), join(this.source, file));
    }
    const git = (...args: string[]) => this.run('git', args, this.source);
    await git('init');
    await git('add', '.');
    await git('-c', 'user.name=Test', '-c', 'user.email=test@example.org', 'commit', '-m', 'Copy');
    symlinkSync(bundledPath('node_modules'), join(this.source, 'node_modules'));
  }

  remove() {
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}
