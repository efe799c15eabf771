import { z } from 'zod';

const percent = z.number().min(0).max(100);

/** Precision, recall and F1 in percent, as printed. Some papers give F1 alone. */
const figures = z.tuple([percent.nullable().default(null), percent.nullable().default(null), percent]);

const experiment = z.strictObject({
  /** Where it stands in the paper, such as `Table 4`. */
  label: z.string(),
  dataset: z.string(),
  encoder: z.string(),
  note: z.string().optional(),
  systems: z.array(
    z.strictObject({
      name: z.string(),
      total: figures,
      types: z.record(z.string(), figures).optional(),
      /** The preset that has this system's settings. */
      preset: z.string().optional(),
    }),
  ),
});

/** A file of `experiments/published`. */
export const paperSchema = z.strictObject({
  source: z.string(),
  experiments: z.record(z.string(), experiment),
});

/** A paper's test scores in one experiment. */
export type Published = z.infer<typeof experiment> & { source: string };
