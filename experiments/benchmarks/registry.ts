import type { BenchmarkCase } from './case.ts';

/** Every case, in the order in which they run. */
export const CASES: BenchmarkCase[] = [];
