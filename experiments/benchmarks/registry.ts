import type { BenchmarkCase } from './case.ts';
import { MODEL_CASES } from './models/cases.ts';

/** Every case, in the order in which they run. */
export const CASES: BenchmarkCase[] = [...MODEL_CASES];
