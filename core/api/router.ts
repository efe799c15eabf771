import type { RouterClient } from '@orpc/server';
import { changes } from './changes.ts';

/** The one API behind every front end. A host serves it with an `RPCHandler` and an `ApiContext`. */
export const router = {
  changes,
};

export type Api = RouterClient<typeof router>;
