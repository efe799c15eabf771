import { z } from 'zod';
import { Child } from '../child.ts';
import { CLEARABLE } from '../runtimes/caches.ts';
import { installRequestSchema } from '../runtimes/install.ts';
import { autoChoice, machineStatus } from '../runtimes/status.ts';
import type { RuntimeService } from '../runtimes/worker.ts';
import { procedure, withProgress } from './procedure.ts';

/** Unpacking gigabytes and walking caches would make the window stutter. */
async function inWorker<T>(job: string, work: (worker: Child<RuntimeService>) => Promise<T>): Promise<T> {
  using worker = new Child<RuntimeService>('core/runtimes/worker', job);
  return await work(worker);
}

export const runtimes = {
  status: procedure.handler(machineStatus),
  auto: procedure.handler(autoChoice),
  install: procedure
    .input(installRequestSchema)
    .handler(({ input }) =>
      withProgress((onProgress) =>
        inWorker('The installation', (worker) => worker.call('installRuntime', input, { onProgress })),
      ),
    ),
  caches: procedure.handler(() =>
    inWorker('Measuring the caches', (worker) => worker.call('cacheUse', undefined)),
  ),
  clearCache: procedure
    .input(z.object({ name: z.enum(CLEARABLE) }))
    .handler(({ input }) =>
      inWorker('Clearing the cache', (worker) => worker.call('clearCache', input.name)),
    ),
};
