import type { RouterClient } from '@orpc/server';
import { analysis } from './analysis.ts';
import { changes } from './changes.ts';
import { presets } from './presets.ts';
import { runs } from './runs.ts';
import { settings } from './settings.ts';
import { studies } from './studies.ts';

/** The one API behind every front end. A host serves it with an `RPCHandler` and an `ApiContext`. */
export const router = {
  changes,
  presets,
  runs,
  settings,
  studies,
  analysis,
};

export type Api = RouterClient<typeof router>;
