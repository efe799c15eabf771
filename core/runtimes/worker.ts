import { serve } from '../child.ts';
import { cacheUse, clearCache } from './caches.ts';
import { installRuntime } from './install.ts';

const service = { installRuntime, cacheUse, clearCache };
export type RuntimeService = typeof service;

serve(service);
