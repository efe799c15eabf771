/**
 * Packs what `check.sh` needs on a Linux machine that has PyTorch but no Node and no network:
 * this Node, the packages, GENIA's training file and an encoder without its weights.
 */
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { writeSentences } from '../../../core/corpus/write.ts';
import { openEncoder } from '../../../core/encoder/open.ts';
import { formatBytes } from '../../../core/format.ts';
import { bundledPath } from '../../../core/paths.ts';
import type { Options } from '../case.ts';
import { inputsCommand } from '../flags.ts';
import { readTrainingSet } from '../models/sentences.ts';

const TEST_TOOLS = ['vitest', 'fast-check'];
/** TensorFlow cannot be installed without a network, so its packages stay behind. */
const UNUSED_PACKAGE = /^@tensorflow\/|^@types\//;
/** Documentation, source maps, C sources, and binaries for other platforms. */
const UNUSED_FILE = /\.(map|md|d\.[cm]?ts|c|cc|h|hpp)$|darwin|win32|bsd|musl|arm64/;

interface PackageManifest {
  dependencies?: object;
  optionalDependencies?: object;
}

/** The folders of the installed packages that `names` lead to, found as Node finds them. */
function packageFolders(names: string[], from: string, found = new Set<string>()): Set<string> {
  for (const name of names.filter((each) => !UNUSED_PACKAGE.test(each))) {
    const folder = findPackage(name, from);
    if (!folder || found.has(folder)) continue;
    packageFolders(dependenciesOf(folder), folder, found.add(folder));
  }
  return found;
}

function findPackage(name: string, from: string): string | undefined {
  const folder = join(from, 'node_modules', name);
  if (statSync(folder, { throwIfNoEntry: false })) return folder;
  return from === bundledPath() ? undefined : findPackage(name, dirname(from));
}

function dependenciesOf(folder: string): string[] {
  const manifest: PackageManifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
}

function copyPackages(staging: string): void {
  // vitest has vite as a peer.
  for (const folder of packageFolders(
    [...dependenciesOf(bundledPath()), ...TEST_TOOLS, 'vite'],
    bundledPath(),
  )) {
    cpSync(folder, join(staging, relative(bundledPath(), folder)), {
      recursive: true,
      filter: (path) => !UNUSED_FILE.test(relative(bundledPath(), path)),
    });
  }
}

/** A Node from conda-forge keeps its libraries in `../lib`. */
function copyNode(staging: string): void {
  const prefix = dirname(dirname(process.execPath));
  const libraries = execFileSync('ldd', [process.execPath], { encoding: 'utf8' }).matchAll(/(\S+) => (\S+)/g);
  cpSync(process.execPath, join(staging, 'bin', 'node'));
  for (const [, name, path] of libraries) {
    if (path!.startsWith(prefix)) cpSync(realpathSync(path!), join(staging, 'lib', name!));
  }
}

const { data, encoder } = inputsCommand('bundle').parse().opts<Options>();
const archive = bundledPath('.gpu', 'bundle.tar.xz');
const staging = mkdtempSync(join(tmpdir(), 'spanlab-bundle-'));
try {
  copyNode(staging);
  copyPackages(staging);
  (await openEncoder(encoder)).save(join(staging, 'encoder'));
  await writeSentences(join(staging, 'train.jsonl'), await readTrainingSet(data));
  mkdirSync(dirname(archive), { recursive: true });
  execFileSync('tar', ['-cJf', archive, '-C', staging, '.'], { env: { ...process.env, XZ_OPT: '-3 -T0' } });
  console.log(`${archive}: ${formatBytes(statSync(archive).size)}`);
} finally {
  rmSync(staging, { recursive: true, force: true });
}
