import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { formatBytes } from '../../core/format.ts';

/** Above any corpus, and enough for an exported study with its weights. */
const MAX_BYTES = 20e9;

const target = z.object({ batch: z.uuid(), name: z.string().regex(/^(?!\.\.?$)[^/\\\0]{1,255}$/) });

/** Stores a file that the user dropped on the page, and answers with its path. A batch shares a folder. */
export async function receiveUpload(request: IncomingMessage, url: URL, folder: string): Promise<Response> {
  const { data } = target.safeParse(Object.fromEntries(url.searchParams));
  if (!data) return new Response('An upload needs a batch and a plain file name.', { status: 400 });
  if (!(Number(request.headers['content-length']) <= MAX_BYTES)) {
    const advice = 'Copy it to the server, and type its path.';
    return new Response(`An upload is at most ${formatBytes(MAX_BYTES)}. ${advice}`, { status: 413 });
  }
  await mkdir(join(folder, data.batch), { recursive: true });
  const path = join(folder, data.batch, data.name);
  await pipeline(request, createWriteStream(path));
  return new Response(path);
}
