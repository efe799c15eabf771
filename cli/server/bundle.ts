import { copyFile, mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { bundledPath } from '../../core/paths.ts';

/** Lists the files that the bundle was made from. It is written last. */
const SOURCES = 'sources.json';
const PLAIN_FILES = ['renderer/index.html', 'renderer/icon.svg'];

/** Bundles the page and the preload script into a folder. */
export async function bundleInterface(folder: string): Promise<void> {
  const { build } = await import('esbuild');
  const shared = {
    absWorkingDir: bundledPath(),
    outdir: folder,
    bundle: true,
    metafile: true,
    write: false,
  } as const;
  const results = await Promise.all([
    build({
      ...shared,
      entryPoints: ['renderer/main.tsx'],
      format: 'esm',
      minify: true,
      loader: { '.woff2': 'file' },
      publicPath: '/',
    }),
    // A sandboxed preload script must be one CommonJS file.
    build({
      ...shared,
      entryPoints: ['electron/preload.ts'],
      format: 'cjs',
      external: ['electron'],
      outExtension: { '.js': '.cjs' },
    }),
  ]);
  await mkdir(folder, { recursive: true });
  // Another host may be serving from this folder, so each file appears whole.
  for (const { path, contents } of results.flatMap((result) => result.outputFiles)) {
    await writeFile(`${path}.${process.pid}`, contents);
    await rename(`${path}.${process.pid}`, path);
  }
  for (const file of PLAIN_FILES) await copyFile(bundledPath(file), join(folder, basename(file)));
  const sources = results.flatMap((result) => Object.keys(result.metafile.inputs));
  const own = sources.filter((source) => !source.includes('node_modules'));
  await writeFile(join(folder, SOURCES), JSON.stringify([...own, ...PLAIN_FILES, 'package.json']));
}

async function isCurrent(folder: string): Promise<boolean> {
  try {
    const built = await stat(join(folder, SOURCES));
    const sources: string[] = JSON.parse(await readFile(join(folder, SOURCES), 'utf8'));
    const changes = await Promise.all(sources.map((source) => stat(bundledPath(source))));
    return changes.every(({ mtimeMs }) => mtimeMs < built.mtimeMs);
  } catch {
    return false;
  }
}

const inCheckout = import.meta.filename.endsWith('.ts');

/** Where the bundle lies: `dist/interface`, seen from the source or from within `dist`. */
export const INTERFACE_FOLDER = inCheckout ? bundledPath('dist', 'interface') : bundledPath('interface');

/** In a checkout, bundles the interface if its source has changed. A package comes with the bundle. */
export async function ensureInterface(): Promise<void> {
  if (inCheckout && !(await isCurrent(INTERFACE_FOLDER))) await bundleInterface(INTERFACE_FOLDER);
}
