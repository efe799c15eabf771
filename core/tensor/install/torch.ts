import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../../errors.ts';
import { findInstalled, install } from '../../install/installation.ts';
import type { Installed, InstallOptions, Manifest, Site } from '../../install/installation.ts';
import { downloadWheels, namedPython, pythons } from '../../install/pip.ts';
import { runTool } from '../../install/tools.ts';
import { matching, unpackWheel } from '../../install/wheel.ts';
import { type Card, listCards } from './cards.ts';
import { verifyBuild } from './verify.ts';

export interface TorchRuntime {
  /** Holds libtorch_cpu, and for cards libtorch_cuda. */
  libraryFolder: string;
  version: string;
}

/** The release that is fetched, and the oldest whose C interface has all that the engine calls. */
const VERSION = '2.11.0';
const CPU_LIBRARY =
  process.platform === 'win32'
    ? 'torch_cpu.dll'
    : `libtorch_cpu.${process.platform === 'darwin' ? 'dylib' : 'so'}`;

/** On macOS one build serves the CPU and the GPU. */
const needsCuda = (gpu: boolean): boolean => gpu && process.platform !== 'darwin';

function folderName(gpu: boolean): string {
  const python = namedPython();
  const origin = python ? createHash('sha256').update(python).digest('hex').slice(0, 12) : VERSION;
  return `torch-${origin}-${needsCuda(gpu) ? 'gpu' : 'cpu'}`;
}

/** libtorch, if it is set up. The build for cards serves the CPU as well. */
export function findTorch(gpu: boolean): TorchRuntime | undefined {
  const installed = findInstalled(folderName(gpu), folderName(true));
  return installed && describe(installed);
}

/** The version is read each time, because the user may have changed a PyTorch of their own since. */
function describe({ entry }: Installed): TorchRuntime | undefined {
  const libraryFolder = dirname(entry);
  const version = readBuild(dirname(libraryFolder))?.version;
  return version && isNewEnough(version) ? { libraryFolder, version } : undefined;
}

/** Sets up the user's own PyTorch where it will do, and otherwise fetches one. */
export async function ensureTorch(options: InstallOptions & { gpu: boolean }): Promise<TorchRuntime> {
  const { gpu, force, onProgress } = options;
  const found = findTorch(gpu);
  if (found && !force) return found;

  const setUp = async (title: string, build: (site: Site) => Promise<Manifest>): Promise<TorchRuntime> => {
    const name = folderName(gpu);
    const outdated = findInstalled(name) !== undefined && !findTorch(gpu);
    const { entry, version } = await install(
      { name, title, build, verify: (_staged, env) => verifyBuild('torch', needsCuda(gpu), env) },
      { onProgress, force: force || outdated },
    );
    return { libraryFolder: dirname(entry), version };
  };

  const own = await findOwnTorch(gpu);
  if (own) {
    try {
      return await setUp(`The PyTorch in ${dirname(own.entry)}`, async () => own);
    } catch (error) {
      if (namedPython()) throw error;
      onProgress?.({ task: `Falling back on PyTorch ${VERSION}`, line: messageOf(error) });
    }
  }
  return setUp(`PyTorch ${VERSION}`, (site) => fetchTorch(site, gpu));
}

function isNewEnough(version: string): boolean {
  return version.localeCompare(VERSION, 'en', { numeric: true }) >= 0;
}

function readBuild(torchFolder: string): { version: string; cuda: boolean } | undefined {
  const file = join(torchFolder, 'version.py');
  const source = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const [, version] = /^__version__ = ['"](.+)['"]/m.exec(source) ?? [];
  return version ? { version, cuda: /^cuda\b.*= ['"]/m.test(source) } : undefined;
}

/** Asks Python where PyTorch is, without the seconds that importing it takes. */
async function findOwnTorch(gpu: boolean): Promise<Manifest | undefined> {
  const named = namedPython();
  // The first entry of the path is the working folder, whose files must not be imported.
  const locate = `import sys; del sys.path[0]; import importlib.util as u; s = u.find_spec('torch'); print(s and s.origin or '')`;
  for (const python of named ? [named] : pythons()) {
    const origin = await runTool(python, ['-X', 'utf8', '-c', locate]).catch((error: unknown) => {
      if (named) throw new UserError(`SPANLAB_PYTHON is ${named}, which does not run: ${messageOf(error)}`);
    });
    if (!origin) continue;
    const build = readBuild(dirname(origin));
    const entry = join(dirname(origin), 'lib', CPU_LIBRARY);
    if (build && isNewEnough(build.version) && (build.cuda || !needsCuda(gpu)) && existsSync(entry)) {
      return { version: build.version, entry };
    }
  }
  return undefined;
}

/** The newest CUDA build of the pinned release that the driver runs and that has kernels for every card. */
export function chooseCudaBuild(cards: Card[]): 'cu130' | 'cu128' | 'cu126' {
  for (const { name, driver, computeCapability } of cards) {
    if (Number.parseInt(driver, 10) < 525) {
      throw new UserError(
        `The NVIDIA driver is ${driver}, and PyTorch needs 525 or newer. Update it, or use \`device: cpu\`.`,
      );
    }
    if (computeCapability < 5)
      throw new UserError(`The ${name} is too old for PyTorch. Use \`device: cpu\`.`);
  }
  if (cards.some((card) => card.computeCapability < 7.5)) return 'cu126';
  return cards.some((card) => Number.parseInt(card.driver, 10) < 580) ? 'cu128' : 'cu130';
}

async function fetchTorch(site: Site, gpu: boolean): Promise<Manifest> {
  const cuda = needsCuda(gpu) ? chooseCudaBuild(await listCards()) : undefined;
  // The ordinary wheel is the CUDA 13.0 build on Linux, and has no CUDA elsewhere.
  const ordinary = !cuda || (cuda === 'cu130' && process.platform === 'linux');
  const index = ordinary ? [] : ['--index-url', `https://download.pytorch.org/whl/${cuda}`];
  const [wheel = ''] = await downloadWheels(site, [`torch==${VERSION}`], ['--no-deps', ...index]);

  const unused = cuda ? /python/ : /python|cuda|nvshmem|nvrtc/;
  const requirements = await unpackWheel(site, wheel, (path) =>
    unused.test(path)
      ? undefined
      : matching(/^torch\/version\.py$|^torch[./].*\.(so[.\d]*|dylib|dll)$/)(path),
  );

  const libraries = nvidiaRequirements(requirements, cuda !== undefined);
  for (const library of libraries.length > 0 ? await downloadWheels(site, libraries, index) : []) {
    await unpackWheel(site, library, matching(cuda ? /\.so[.\d]*$/ : /\/lib(cudart|cupti)\.so[.\d]*$/));
  }
  const version = readBuild(join(site.folder, 'torch'))?.version ?? VERSION;
  return { version, entry: join('torch', 'lib', CPU_LIBRARY) };
}

/** Even the CPU library of the Linux wheel links to CUDA's runtime and profiler, but to nothing else of CUDA. */
function nvidiaRequirements(requirements: string[], cuda: boolean): string[] {
  if (process.platform !== 'linux') return [];
  if (cuda) return requirements.filter((line) => /^(nvidia-|cuda-toolkit)/.test(line));
  return requirements
    .filter((line) => line.startsWith('cuda-toolkit'))
    .map((line) => line.replace(/\[.*\]/, '[cudart,cupti]'));
}
