import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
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

/** Writes a file whole or not at all, gzipped if its name ends in `.gz`. */
export async function writeText(path: string, parts: Iterable<string>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.part`;
  try {
    const file = createWriteStream(draft, { flush: true });
    if (path.endsWith('.gz')) await pipeline(inChunks(parts), createGzip(), file);
    else await pipeline(inChunks(parts), file);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

export function* nativeLines(sentences: Iterable<Sentence>): Generator<string> {
  for (const sentence of sentences) yield `${JSON.stringify(sentence)}\n`;
}

/** Writes native records whole or not at all, gzipped if the name ends in `.gz`. */
export function writeSentences(path: string, sentences: Iterable<Sentence>): Promise<void> {
  return writeText(path, nativeLines(sentences));
}
