import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { findEncoder, openEncoder } from '../../../core/encoder/open.ts';
import { CASED_PIECES, folderMaker, SMALL_CONFIG } from './fixtures.ts';

const COMMIT = 'a1'.repeat(20);
const NAME = 'lab/small';
const FILES = {
  'config.json': JSON.stringify(SMALL_CONFIG),
  'vocab.txt': CASED_PIECES.join('\n'),
  'pytorch_model.bin': 'x'.repeat(100_000),
  'tf_model.h5': 'not wanted',
};

const makeFolder = folderMaker();
let requests, dropWeights, home;
const stored = (...parts) => join(home, 'hub', 'models--lab--small', ...parts);
const snapshotFiles = () => readdirSync(stored('snapshots', COMMIT)).toSorted();

const hub = createServer((request, response) => {
  requests.push(request);
  const file = request.url.replace(`/${NAME}/resolve/${COMMIT}/`, '');
  if (request.url.startsWith(`/api/models/${NAME}/revision/`)) {
    response.end(
      JSON.stringify({ sha: COMMIT, siblings: Object.keys(FILES).map((rfilename) => ({ rfilename })) }),
    );
  } else if (file in FILES) {
    response.setHeader('content-length', FILES[file].length);
    if (dropWeights && file.endsWith('.bin')) response.write('xxx', () => response.destroy());
    else response.end(FILES[file]);
  } else response.writeHead(404).end();
}).listen(0, '127.0.0.1');
await once(hub, 'listening');

beforeEach(() => {
  [requests, dropWeights, home] = [[], false, makeFolder()];
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`);
  vi.stubEnv('HF_HOME', home);
  for (const name of ['HF_HUB_CACHE', 'HF_HUB_OFFLINE', 'HF_TOKEN']) vi.stubEnv(name, '');
});
afterAll(() => void hub.close());

test("downloads what it needs into Python's cache, with progress, and then asks nothing more", async () => {
  expect(findEncoder(NAME)).toBeUndefined();
  const progress = [];
  const encoder = await openEncoder(NAME, { onProgress: (news) => progress.push(news) });
  expect(encoder.revision).toBe(COMMIT);
  expect(readFileSync(stored('refs', 'main'), 'utf8')).toBe(COMMIT);
  expect(snapshotFiles()).toEqual(['config.json', 'pytorch_model.bin', 'vocab.txt']);
  expect(progress.at(-1)).toMatchObject({ done: 100_000, total: 100_000, unit: 'bytes' });

  requests = [];
  expect(findEncoder(NAME).revision).toBe(COMMIT);
  expect((await openEncoder(NAME)).revision).toBe(COMMIT);
  expect((await openEncoder(`${NAME}@${COMMIT}`)).revision).toBe(COMMIT);
  expect(requests).toEqual([]);
});

test('a broken download is not kept, and the retry clears what a kill left', async () => {
  dropWeights = true;
  await expect(openEncoder(NAME)).rejects.toThrow(/Cannot download the encoder lab\/small/);
  expect(snapshotFiles()).toEqual(['config.json', 'vocab.txt']);

  writeFileSync(stored('snapshots', COMMIT, 'pytorch_model.bin.killed.partial'), 'x');
  dropWeights = false;
  await openEncoder(NAME);
  expect(snapshotFiles()).toEqual(['config.json', 'pytorch_model.bin', 'vocab.txt']);
});

test('several runs can download at once', async () => {
  await Promise.all([1, 2, 3].map(() => openEncoder(NAME)));
  expect(snapshotFiles()).toEqual(['config.json', 'pytorch_model.bin', 'vocab.txt']);
  expect(readFileSync(stored('snapshots', COMMIT, 'pytorch_model.bin'), 'utf8')).toBe(
    FILES['pytorch_model.bin'],
  );
});

test('explains a wrong name, and sends the token that is set', async () => {
  vi.stubEnv('HF_TOKEN', 'made-up');
  await expect(openEncoder('lab/smal')).rejects.toThrow(/no folder lab\/smal.*Check the spelling/);
  expect(requests[0].headers.authorization).toBe('Bearer made-up');
});

test('asks nothing when it is told to stay offline', async () => {
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(openEncoder(NAME)).rejects.toThrow(/not in the cache/);
  expect(requests).toEqual([]);
});
