import { randomUUID } from 'node:crypto';
import { createWriteStream, statSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { UserError } from '../errors.ts';
import type { Sentence } from './sentence.ts';

const CHUNK_LENGTH = 1 << 16;

/** Streams pay for every write, so short strings are joined first. */
function* inChunks(parts: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const part of parts) {
    chunk += part;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Writes a file whole or not at all. */
export async function writeFile(
  path: string,
  chunks: Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await pipeline(chunks, createWriteStream(draft, { flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes text whole or not at all, gzipped if the name ends in `.gz`. */
export function writeText(path: string, parts: Iterable<string>): Promise<void> {
  const chunks = inChunks(parts);
  return writeFile(path, path.endsWith('.gz') ? Readable.from(chunks).compose(createGzip()) : chunks);
}

/** Fills a new or empty folder. If `fill` fails, no file is left in it. */
export async function writeFolder(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  const existing = statSync(folder, { throwIfNoEntry: false });
  if (existing && (!existing.isDirectory() || (await readdir(folder)).length > 0)) {
    throw new UserError(
      `${folder} exists and is not an empty folder. Name a new one, so that nothing is overwritten.`,
    );
  }
  const draft = join(folder, '.draft');
  await mkdir(draft, { recursive: true });
  try {
    await fill(draft);
    for (const entry of await readdir(draft)) await rename(join(draft, entry), join(folder, entry));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

export function* nativeLines(sentences: Iterable<Sentence>): Generator<string> {
  for (const sentence of sentences) yield `${JSON.stringify(sentence)}\n`;
}

/** Writes native records whole or not at all, gzipped if the name ends in `.gz`. */
export function writeSentences(path: string, sentences: Iterable<Sentence>): Promise<void> {
  return writeText(path, nativeLines(sentences));
}
