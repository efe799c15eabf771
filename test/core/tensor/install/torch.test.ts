import { existsSync, globSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test, vi } from 'vitest';
import type { Card } from '../../../../core/tensor/install/cards.ts';
import { chooseCudaBuild } from '../../../../core/tensor/install/cuda-builds.ts';
import { ensureTorch, findTorch } from '../../../../core/tensor/install/torch.ts';
import { probeEngine } from '../../../../core/tensor/install/verify.ts';
import { fakeProgram, put, useEmptyCache } from '../../install/fixtures.ts';

const card = (computeCapability: number, driver: string) =>
  ({ name: 'card', computeCapability, driver }) as Card;

test.each([
  [[card(9, '580.65')], 'cu130'],
  [[card(7.5, '535.183')], 'cu128'],
  [[card(12, '570.86')], 'cu128'],
  [[card(7.5, '580.65')], 'cu130'],
  [[card(10, '580.65')], 'cu130'],
  [[card(7, '580.65')], 'cu126'],
  [[card(8.6, '590.1'), card(6.1, '590.1')], 'cu126'],
])('the cards %j get %s', (cards, build) => expect(chooseCudaBuild(cards)).toBe(build));

test('a driver or card that no build serves is named', () => {
  expect(() => chooseCudaBuild([card(8, '470.256')])).toThrow('driver is 470.256, and PyTorch needs 525');
  expect(() => chooseCudaBuild([card(3.7, '535.1')])).toThrow('too old');
  expect(() => chooseCudaBuild([card(7, '580.1'), card(12, '580.1')])).toThrow('CUDA_VISIBLE_DEVICES');
});

describe.runIf(process.platform === 'linux')('setting up', () => {
  /** A Python whose PyTorch lies in `folder`, and that is real otherwise. */
  function pythonWith(scratch: string, folder: string) {
    const answer = `case "$*" in *find_spec*) echo "${folder}/__init__.py";; *) exec python3 "$@";; esac`;
    vi.stubEnv('SPANLAB_PYTHON', put(join(scratch, 'python'), `#!/bin/sh\n${answer}\n`));
  }

  function torchFolder(scratch: string, version: string, cuda = 'None') {
    put(join(scratch, 'torch', 'version.py'), `__version__ = '${version}'\ncuda: Optional[str] = ${cuda}\n`);
    put(join(scratch, 'torch', 'lib', 'libtorch_cpu.so'), 'not a library');
    return join(scratch, 'torch');
  }

  /** Gives pip a folder of tiny wheels with the shape of the real ones, and no index. They pass any check. */
  function offerWheels(scratch: string) {
    const folder = join(scratch, 'wheels');
    mkdirSync(folder);
    const wheel = (name: string, version: string, fields: string[], paths: string[]) => {
      const metadata = ['Metadata-Version: 2.1', `Name: ${name}`, `Version: ${version}`, ...fields].join(
        '\r\n',
      );
      const files = {
        [`${name}-${version}.dist-info/METADATA`]: strToU8(metadata),
        [`${name}-${version}.dist-info/WHEEL`]: strToU8('Wheel-Version: 1.0'),
        ...Object.fromEntries(paths.map((path) => [path, strToU8(`__version__ = '${version}'`)])),
      };
      writeFileSync(join(folder, `${name}-${version}-py3-none-any.whl`), zipSync(files));
    };
    const libraries = ['cpu', 'cuda', 'python'].map((part) => `torch/lib/libtorch_${part}.so`);
    const needs = [
      'Requires-Dist: sympy',
      'Requires-Dist: cuda-toolkit[cublas,cudart]==13.0.2; platform_system == "Linux"',
    ];
    wheel('torch', '2.11.0', needs, ['torch/version.py', 'torch/nn.py', ...libraries]);
    const extras = ['cublas', 'cudart'].flatMap((part) => [
      `Provides-Extra: ${part}`,
      `Requires-Dist: ${part}; extra == "${part}"`,
    ]);
    wheel('cuda_toolkit', '13.0.2', extras, []);
    for (const part of ['cublas', 'cudart']) wheel(part, '13', [], [`nvidia/cu13/lib/lib${part}.so.13`]);
    vi.stubEnv('PIP_NO_INDEX', '1');
    vi.stubEnv('PIP_FIND_LINKS', new URL(`file://${folder}`).href);
    vi.stubEnv(
      'SPANLAB_NODE',
      put(join(scratch, 'node'), `#!/bin/sh\necho "$3" > "${scratch}/probed $3"; echo {}`),
    );
  }

  const librariesOf = ({ libraryFolder }: { libraryFolder: string }) =>
    globSync('**/*.so*', { cwd: join(libraryFolder, '../..') }).toSorted();

  test('a PyTorch that is already installed is used where it lies, with no Python afterwards', async () => {
    const real = await ensureTorch({ gpu: false });
    const scratch = useEmptyCache();
    pythonWith(scratch, dirname(real.libraryFolder));
    expect(await ensureTorch({ gpu: false })).toEqual(real);
    vi.stubEnv('PATH', '');
    put(join(scratch, 'python'), '#!/bin/sh\nexit 1');
    expect(await probeEngine('torch', 'cpu')).toMatchObject({ engine: 'torch', device: 'cpu' });
  });

  test('a named PyTorch that does not load is refused with the cause', async () => {
    const scratch = useEmptyCache();
    pythonWith(scratch, torchFolder(scratch, '2.13.0'));
    await expect(ensureTorch({ gpu: false })).rejects.toThrow(
      /The PyTorch in .*torch.lib could not.*too short/,
    );
    expect(findTorch(false)).toBeUndefined();
  });

  test('once the user goes back to too old a PyTorch, the little that the CPU needs is fetched', async () => {
    const scratch = useEmptyCache();
    offerWheels(scratch);
    pythonWith(scratch, torchFolder(scratch, '2.11.0+cpu'));
    expect((await ensureTorch({ gpu: false })).version).toBe('2.11.0+cpu');
    torchFolder(scratch, '2.9.1');
    expect(librariesOf(await ensureTorch({ gpu: false }))).toEqual([
      'nvidia/cu13/lib/libcudart.so.13',
      'torch/lib/libtorch_cpu.so',
    ]);
    expect(findTorch(true)).toBeUndefined();
  });

  test('a card gets all of CUDA, is checked on, and that build serves the CPU too', async () => {
    const scratch = useEmptyCache();
    offerWheels(scratch);
    pythonWith(scratch, torchFolder(scratch, '2.13.0+cpu'));
    fakeProgram(scratch, 'nvidia-smi', 'echo "0, GPU-a, 81559, 0, 580.65, 9.0, H100"');
    vi.stubEnv('CUDA_VISIBLE_DEVICES', '0');
    const installed = await ensureTorch({ gpu: true });
    expect(librariesOf(installed)).toEqual([
      'nvidia/cu13/lib/libcublas.so.13',
      'nvidia/cu13/lib/libcudart.so.13',
      'torch/lib/libtorch_cpu.so',
      'torch/lib/libtorch_cuda.so',
    ]);
    expect(existsSync(join(scratch, 'probed gpu'))).toBe(true);
    expect(findTorch(false)).toEqual(installed);
  });

  test('nodes that share a cache each get a build for their cards', async () => {
    const scratch = useEmptyCache();
    offerWheels(scratch);
    const own = torchFolder(scratch, '2.13.0', "'12.6'");
    pythonWith(scratch, own);
    vi.stubEnv('CUDA_VISIBLE_DEVICES', '0');
    const folderOn = async (capability) => {
      fakeProgram(scratch, 'nvidia-smi', `echo "0, GPU-a, 16000, 0, 580.65, ${capability}, Card"`);
      return (await ensureTorch({ gpu: true })).libraryFolder;
    };
    expect([await folderOn('12.0'), await folderOn('7.0'), await folderOn('12.0')]).toEqual([
      expect.stringContaining('-cu130'),
      join(own, 'lib'),
      expect.stringContaining('-cu130'),
    ]);
  });

  test('an index that offers nothing points to the network', async () => {
    const scratch = useEmptyCache();
    pythonWith(scratch, scratch);
    vi.stubEnv('PIP_NO_INDEX', '1');
    await expect(ensureTorch({ gpu: false })).rejects.toThrow('check the network');
  });

  test('a damaged wheel is an error, and is not kept for the next attempt', async () => {
    const scratch = useEmptyCache();
    offerWheels(scratch);
    pythonWith(scratch, scratch);
    const wheel = join(scratch, 'wheels', 'torch-2.11.0-py3-none-any.whl');
    writeFileSync(wheel, 'cut off');
    await expect(ensureTorch({ gpu: false })).rejects.toThrow(/could not be installed[^]*invalid/);
    expect(globSync('cache/**/*.whl', { cwd: scratch })).toEqual([]);
  });
});
