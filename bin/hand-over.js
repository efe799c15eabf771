import { spawnSync } from 'node:child_process';

const F_SETFD = 2;

/**
 * Becomes another program, so that signals, the process id and the exit status are that program's own.
 * Node 20 lacks `process.execve`, hence the C call.
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function handOver(program, args) {
  if (process.platform === 'win32') {
    // Windows cannot replace a process. Its console sends Ctrl-C to the child too, which decides what to do.
    process.on('SIGINT', () => {});
    process.exit(spawnSync(program, args, { stdio: 'inherit' }).status ?? 1);
  }
  const { default: koffi } = await import('koffi');
  const libc = koffi.load(null);
  const fcntl = libc.func('int fcntl(int descriptor, int command, ...)');
  // Node marks the standard streams to be closed on exec.
  for (const descriptor of [0, 1, 2]) fcntl(descriptor, F_SETFD, 'int', 0);
  libc.func('int execv(const char *path, const char **argv)')(program, [program, ...args, null]);
  throw new Error(`${program} does not start (error ${koffi.errno()}). Delete its folder and try again.`);
}
