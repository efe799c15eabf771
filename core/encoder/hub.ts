// `@huggingface/hub` reports no progress, and needs the network to resolve a branch that is already cached.
import { randomUUID } from 'node:crypto';
import {
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { messageOf, UserError } from '../errors.ts';
import type { OnProgress } from '../progress.ts';
import { CONFIG_FILES, findFile, readText, VOCABULARY_FILES, WEIGHT_FILES } from './folder-files.ts';

export interface Snapshot {
  folder: string;
  commit: string;
}

/** `name` or `owner/name`, and optionally `@` and a branch, tag or commit. */
const HUB_NAME = /^((?:\w[\w.-]*\/)?\w[\w.-]*)(?:@(\w[\w.-]*))?$/;
const COMMIT = /^[0-9a-f]{40}$/;
const NEEDED = [CONFIG_FILES, VOCABULARY_FILES, WEIGHT_FILES];
const PROGRESS_INTERVAL_MS = 200;

const listingSchema = z.object({
  sha: z.string().regex(COMMIT),
  siblings: z.array(z.object({ rfilename: z.string() })),
});

/** Where an encoder is in the cache that Python's `huggingface_hub` also uses. */
function locate(fullName: string) {
  const [, name, revision = 'main'] = HUB_NAME.exec(fullName) ?? [];
  if (!name) throw new UserError(`There is no encoder folder ${fullName}.`);
  const storage = join(hubCache(), `models--${name.replace('/', '--')}`);
  const snapshotOf = (commit: string): Snapshot => ({ folder: join(storage, 'snapshots', commit), commit });
  return { name, revision, reference: join(storage, 'refs', revision), snapshotOf };
}

export function findSnapshot(fullName: string): Snapshot | undefined {
  const { revision, reference, snapshotOf } = locate(fullName);
  const snapshot = snapshotOf(existsSync(reference) ? readText(reference).trim() : revision);
  return NEEDED.every((files) => findFile(snapshot.folder, files)) ? snapshot : undefined;
}

/** A cached encoder is used as it is, with no request: runs stay comparable, and work offline. */
export async function fetchSnapshot(fullName: string, onProgress?: OnProgress): Promise<Snapshot> {
  const cached = findSnapshot(fullName);
  if (cached) return cached;
  const { name, revision, reference, snapshotOf } = locate(fullName);
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw new UserError(`The encoder ${name} is not in the cache, and HF_HUB_OFFLINE forbids a download.`);
  }

  try {
    const response = await request(name, `api/models/${name}/revision/${revision}`);
    const { data: listing } = listingSchema.safeParse(await response.json());
    if (!listing) throw new Error('the hub did not list its files');
    const snapshot = snapshotOf(listing.sha);
    const offered = listing.siblings.map((file) => file.rfilename);
    for (const file of chooseFiles(name, offered)) await download(name, file, snapshot, onProgress);
    if (!COMMIT.test(revision)) {
      mkdirSync(dirname(reference), { recursive: true });
      writeFileSync(reference, snapshot.commit);
    }
    return snapshot;
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = messageOf((error instanceof Error && error.cause) || error);
    throw new UserError(
      `Cannot download the encoder ${name}: ${cause}. Try again, or set "encoder" to a folder that holds it.`,
    );
  }
}

function hubHome(): string {
  return process.env.HF_HOME || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
}

export function hubCache(): string {
  return process.env.HF_HUB_CACHE || join(hubHome(), 'hub');
}

/** `fetch` drops the token when the hub redirects to another host. */
async function request(name: string, path: string): Promise<Response> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  const login = findFile(hubHome(), ['token']);
  const token = process.env.HF_TOKEN || (login && readText(login).trim());
  const response = await fetch(`${hub}/${path}`, {
    headers: { 'accept-encoding': 'identity', ...(token && { authorization: `Bearer ${token}` }) },
  });
  if (response.ok) return response;
  await response.body?.cancel();
  if (![401, 403, 404].includes(response.status)) throw new Error(`the hub answered ${response.status}`);
  throw new UserError(
    `There is no folder ${name}, and Hugging Face does not give out an encoder of that name (${response.status}). ` +
      'Check the spelling, or set HF_TOKEN if it is private.',
  );
}

/** The weights come last, so a snapshot that has them has everything. */
function chooseFiles(name: string, offered: string[]): string[] {
  const needed = NEEDED.map((files) => {
    const file = files.find((candidate) => offered.includes(candidate));
    if (!file)
      throw new UserError(`${name} has no ${files.join(' or ')}, so Spanlab cannot use it as an encoder.`);
    return file;
  });
  return [...['tokenizer_config.json', 'merges.txt'].filter((file) => offered.includes(file)), ...needed];
}

async function download(
  name: string,
  file: string,
  snapshot: Snapshot,
  onProgress?: OnProgress,
): Promise<void> {
  const path = join(snapshot.folder, file);
  if (existsSync(path)) return;
  const response = await request(name, `${name}/resolve/${snapshot.commit}/${file}`);
  const chunks = withProgress(response, `Downloading ${file} of ${name}`, onProgress);

  // Several runs may download at once. The first to finish clears away the others' parts, and any that a kill left.
  const partial = `${path}.${randomUUID()}.partial`;
  mkdirSync(snapshot.folder, { recursive: true });
  try {
    await pipeline(chunks, createWriteStream(partial, { flush: true }));
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    if (!existsSync(path)) throw error;
  }
  for (const entry of readdirSync(snapshot.folder)) {
    if (entry.startsWith(file) && entry.endsWith('.partial'))
      rmSync(join(snapshot.folder, entry), { force: true });
  }
}

async function* withProgress(
  response: Response,
  task: string,
  onProgress?: OnProgress,
): AsyncGenerator<Uint8Array> {
  const total = Number(response.headers.get('content-length')) || undefined;
  let done = 0;
  let nextReport = 0;
  for await (const chunk of response.body ?? []) {
    done += chunk.length;
    if (Date.now() >= nextReport || done === total) {
      onProgress?.({ task, done, total, unit: 'bytes' });
      nextReport = Date.now() + PROGRESS_INTERVAL_MS;
    }
    yield chunk;
  }
}
