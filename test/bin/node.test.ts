import { execFileSync, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ensureNode, isNewEnough } from '../../bin/node.js';
import { fakeProgram, put, useEmptyCache } from '../core/install/fixtures.ts';

test('Node 24 and later are new enough', () => {
  expect(['v20.20.2', 'v22.18.0', 'v24.0.0', 'v100.1.0'].map(isNewEnough)).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

describe.skipIf(process.platform === 'win32')('on a machine with an old Node', () => {
  /** Serves a release as Node's makers lay it out, on a machine whose conda cannot help. */
  async function serveRelease(damage = (archive: Buffer) => archive) {
    const scratch = useEmptyCache();
    fakeProgram(scratch, 'micromamba', '[ "$1" = --version ]');
    const name = `node-v24.9.0-${process.platform}-${process.arch}`;
    put(join(scratch, name, 'bin', 'node'), '#!/bin/sh\necho released');
    const archive = execFileSync('tar', ['-cz', name], { cwd: scratch });
    const files: Record<string, string | Buffer> = {
      '/latest-v24.x/SHASUMS256.txt': `0  ${name}.tar.xz\n${hash('sha256', archive)}  ${name}.tar.gz\n`,
      [`/latest-v24.x/${name}.tar.gz`]: damage(archive),
    };
    const server = createServer((request, response) => response.end(files[request.url!])).listen(
      0,
      '127.0.0.1',
    );
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    vi.stubEnv('NODEJS_ORG_MIRROR', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    return join(scratch, 'cache', 'node');
  }

  test('installs that start at once end with one Node from the release', async () => {
    const folder = await serveRelease();
    const [node, again] = await Promise.all([ensureNode(), ensureNode()]);
    expect(again).toBe(node);
    expect(String(execFileSync(node))).toBe('released\n');
    expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([dirname(dirname(node))]);
  });

  test('a download that fails its checksum installs nothing', async () => {
    const folder = await serveRelease((archive) => archive.subarray(1));
    await expect(ensureNode()).rejects.toThrow('its checksum is wrong');
    expect(readdirSync(folder)).toEqual([]);
  });

  test('the command becomes the new Node, with its process id, streams, arguments and exit status', async () => {
    const module = new URL('../../bin/hand-over.js', import.meta.url).href;
    const args = JSON.stringify(['-c', 'echo $$ "$0" $(cat); exit 7', 'a é']);
    const child = spawn(process.execPath, [
      '--eval',
      `import { handOver } from '${module}'; await handOver('/bin/sh', ${args})`,
    ]);
    child.stdin.end('input');
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    expect([output, status]).toEqual([`${child.pid} a é input\n`, 7]);
  });
});
