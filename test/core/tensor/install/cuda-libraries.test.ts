import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../cli/lab.ts';

const MODULE = new URL('../../../../core/tensor/backends/torch/library.ts', import.meta.url).href;

test.runIf(process.platform === 'linux')("the wheels' nvJitLink wins over a system CUDA's", () => {
  const cwd = scratchFolder();
  const compile = (path, input, ...flags) => {
    mkdirSync(join(cwd, dirname(path)), { recursive: true });
    execFileSync('gcc', ['-shared', '-fPIC', '-xc', '-', '-xnone', '-o', path, ...flags], { cwd, input });
  };
  const ofWheel = 'nvidia/nvjitlink/lib/libnvJitLink.so.12';
  compile(ofWheel, 'int version() { return 128; }', '-Wl,-soname,libnvJitLink.so.12');
  compile('system/libnvJitLink.so.12', 'int version() { return 121; }', '-Wl,-soname,libnvJitLink.so.12');
  compile('torch/lib/libtorch_cuda.so', 'int version(); int linked() { return version(); }', ofWheel);

  const script = `import { loadCuda } from '${MODULE}';
    console.log(String(loadCuda(process.argv[1]).func('int linked()')()))`;
  const env = { ...process.env, LD_LIBRARY_PATH: join(cwd, 'system') };
  const output = execFileSync(process.execPath, ['--eval', script, join(cwd, 'torch/lib')], { env });
  expect(String(output)).toBe('128\n');
});
