import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { openPromise } from 'yauzl';
import type { Site } from './installation.ts';

/** Where a wheel's file goes, within the runtime's folder, or nothing to leave it out. */
export type Placement = (path: string) => string | undefined;

/** Keeps the files that match, where the wheel has them. */
export function matching(pattern: RegExp): Placement {
  return (path) => (pattern.test(path) ? path : undefined);
}

/** Unpacks part of a wheel, and gives the requirements that it declares. */
export async function unpackWheel(site: Site, wheel: string, place: Placement): Promise<string[]> {
  const task = `Unpacking ${basename(wheel).split('-', 1)[0]}`;
  site.report({ task });
  try {
    using cleanUp = new DisposableStack();
    const zip = cleanUp.adopt(await openPromise(wheel, { autoClose: false }), (opened) => opened.close());
    const entries = await Array.fromAsync(zip.eachEntry());
    const wanted = entries.flatMap((entry) => {
      const path = entry.fileName.endsWith('/') ? undefined : place(entry.fileName);
      return path ? [{ entry, path: join(site.folder, path) }] : [];
    });

    const total = wanted.reduce((sum, { entry }) => sum + entry.uncompressedSize, 0);
    let done = 0;
    let reported = Date.now();
    for (const { entry, path } of wanted) {
      await mkdir(dirname(path), { recursive: true });
      const content = await zip.openReadStreamPromise(entry);
      const copied = pipeline(
        content,
        createWriteStream(path, { mode: 0o755, flush: entry.uncompressedSize > 1e6 }),
      );
      content.on('data', (chunk: Buffer) => {
        done += chunk.length;
        if (Date.now() - reported < 250) return;
        reported = Date.now();
        site.report({ task, done, total, unit: 'bytes' });
      });
      await copied;
    }

    const metadata = entries.find((entry) => /^[^/]+\.dist-info\/METADATA$/.test(entry.fileName));
    const fields = metadata ? await text(await zip.openReadStreamPromise(metadata)) : '';
    return fields.match(/(?<=^Requires-Dist: ).*/gm) ?? [];
  } catch (error) {
    // The wheel may be damaged, so the next attempt fetches it again.
    await rm(wheel, { force: true });
    throw error;
  }
}
