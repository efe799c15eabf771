import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { router } from '../../core/api/router.ts';
import { Workspace } from '../../core/store/workspace.ts';
import type { BenchmarkCase } from './case.ts';
import { seedWorkspace } from './large-workspace.ts';

const REPEATS = 5;

/** The host's share of drawing a view, up to the JSON that it sends. */
export const STORE_CASES: BenchmarkCase[] = [
  {
    name: 'store-views',
    target: { atMost: 200 },
    async measure({ scratch }) {
      using workspace = new Workspace(join(scratch, 'store-views'));
      const runs = await seedWorkspace(workspace);
      const api = createRouterClient(router, { context: { workspace } });
      const views = {
        'table of 1,000 runs': () => api.runs.list(),
        'every curve of 100,000 steps': () => api.runs.curves({ runs: runs.slice(0, 1), smoothing: 0.9 }),
        'five runs and their mean': () =>
          api.runs.curves({ runs, groups: [runs], metrics: ['loss'], smoothing: 0.9 }),
        settings: () => api.settings.workspace(),
      };
      const details: Record<string, number> = {};
      for (const [view, fetch] of Object.entries(views)) {
        details[view] = 0;
        for (let repeat = 0; repeat < REPEATS; repeat++) {
          const start = performance.now();
          JSON.stringify(await fetch());
          details[view] = Math.max(details[view], Math.round(performance.now() - start));
        }
      }
      return { unit: 'ms', ours: Math.max(...Object.values(details)), details };
    },
  },
];
