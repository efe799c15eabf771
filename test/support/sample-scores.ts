/** The test F1 that each sample preset reaches on every engine and device. */
export const LEAST_F1: Record<string, number> = { 'sample-span': 0.7, 'sample-scan': 0.65 };
