// Finds a Node that can run Spanlab, for machines whose own is too old.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';

const MAJOR = 24;
const windows = process.platform === 'win32';
const EXECUTABLE = windows ? 'node.exe' : join('bin', 'node');

/**
 * @param {string} version as in `process.version`
 * @returns {boolean}
 */
export function isNewEnough(version) {
  return Number.parseInt(version.slice(1), 10) >= MAJOR;
}

/**
 * As in `core/paths.ts`, which an old Node cannot import.
 * @param {...string} parts
 * @returns {string}
 */
export function cachePath(...parts) {
  return resolve(process.env.SPANLAB_CACHE || envPaths('spanlab', { suffix: '' }).cache, ...parts);
}

/**
 * The path of a Node in the user's cache, which is installed on first use.
 * @returns {Promise<string>}
 */
export async function ensureNode() {
  const home = cachePath('node', `${MAJOR}-${process.platform}-${process.arch}`);
  if (!existsSync(join(home, EXECUTABLE))) {
    console.error(`Spanlab needs Node ${MAJOR}, and this is ${process.version}. Installing it in ${home}`);
    await installNode(home);
  }
  return join(home, EXECUTABLE);
}

/**
 * Fills `home` with Node, in one step. Where the user has conda, it is the way that is set up for their network.
 * @param {string} home
 * @returns {Promise<void>}
 */
export async function installNode(home) {
  const conda = ['micromamba', 'mamba', 'conda'].find((tool) => spawnSync(tool, ['--version']).status === 0);
  /** @type {((work: string) => string | Promise<string>)[]} */
  const sources = conda ? [(work) => fromCondaForge(conda, work), fromRelease] : [fromRelease];
  const causes = [];
  mkdirSync(dirname(home), { recursive: true });
  for (const source of sources) {
    const work = mkdtempSync(`${home}.`);
    try {
      const staged = await source(work);
      execFileSync(join(staged, EXECUTABLE), ['--eval', ''], { stdio: 'pipe' });
      if (!existsSync(join(home, EXECUTABLE))) rmSync(home, { recursive: true, force: true });
      renameSync(staged, home);
      return;
    } catch (error) {
      // Another process may have finished first.
      if (existsSync(join(home, EXECUTABLE))) return;
      causes.push(error instanceof Error ? error.message : String(error));
    } finally {
      rmSync(work, { recursive: true, force: true });
    }
  }
  throw new Error(
    `Node ${MAJOR} could not be installed:\n${causes.join('\n')}\nCheck the network and try again, or install Node ${MAJOR} yourself.`,
  );
}

/**
 * @param {string} conda
 * @param {string} work
 * @returns {string} the folder that holds Node
 */
function fromCondaForge(conda, work) {
  const prefix = join(work, 'node');
  const create = ['create', '--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  execFileSync(conda, [...create, '--prefix', prefix, `nodejs=${MAJOR}`], { stdio: ['ignore', 2, 2] });
  return prefix;
}

/**
 * @param {string} work
 * @returns {Promise<string>} the folder that holds Node
 */
async function fromRelease(work) {
  const release = `${process.env.NODEJS_ORG_MIRROR || 'https://nodejs.org/dist'}/latest-v${MAJOR}.x`;
  const ending = windows ? `-win-${process.arch}.zip` : `-${process.platform}-${process.arch}.tar.gz`;
  const checksums = String(await download(`${release}/SHASUMS256.txt`)).split('\n');
  const [checksum, file] = checksums.find((line) => line.endsWith(ending))?.split(/\s+/) ?? [];
  if (!file) throw new Error(`${release} has no build for ${process.platform} on ${process.arch}.`);

  const archive = await download(`${release}/${file}`);
  if (createHash('sha256').update(archive).digest('hex') !== checksum) {
    throw new Error(`${file} was damaged on its way: its checksum is wrong.`);
  }
  writeFileSync(join(work, 'archive'), archive);
  mkdirSync(join(work, 'node'));
  execFileSync('tar', ['-xf', 'archive', '--strip-components=1', '-C', 'node'], { cwd: work });
  return join(work, 'node');
}

/**
 * @param {string} url
 * @returns {Promise<Buffer>}
 */
async function download(url) {
  const response = await fetch(url).catch((cause) => {
    throw new Error(`${url} is out of reach.`, { cause });
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status} ${response.statusText}.`);
  return Buffer.from(await response.arrayBuffer());
}
