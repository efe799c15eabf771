import { resultRows } from '../../evaluation/results.ts';
import type { Report } from '../../evaluation/tables.ts';
import { UserError } from '../../errors.ts';
import type { ScoredSplit } from '../../store/predictions.ts';
import { slotsOf } from '../../store/studies.ts';
import type { Workspace } from '../../store/workspace.ts';
import { talliesOf } from './evaluations.ts';
import { findVariant } from './plan.ts';
import type { Study } from './study.ts';
import { openSystems } from './systems.ts';

export interface ReportOptions {
  split?: ScoredSplit;
  /** A variant's name. */
  baseline?: string;
}

/** The study's table, from the runs that have finished so far. */
export async function reportOf(
  workspace: Workspace,
  study: Study,
  options: ReportOptions = {},
): Promise<Report> {
  const { name, dataset } = study;
  const { split = dataset.hasTest ? 'test' : 'dev' } = options;
  if (split === 'test' && !dataset.hasTest)
    throw new UserError(`${dataset.name} has no test set. Report on dev.`);
  const baseline = options.baseline === undefined ? study.baseline : findVariant(study, options.baseline);

  const slots = slotsOf(workspace, study);
  const finished = slots.filter(({ status }) => status === 'finished');
  const all = await talliesOf(
    openSystems(
      workspace,
      finished.map(({ run }) => run!),
      split,
    ),
  );
  const tallies = study.variants.map((_, index) => all.filter((__, at) => finished[at]!.variant === index));

  const variants = study.variants.map((variant, index) => {
    const own = slots.filter((slot) => slot.variant === index);
    return {
      name: variant.name,
      seeds: own.filter((slot) => finished.includes(slot)).map(({ seed }) => seed),
      absent: own.filter((slot) => !finished.includes(slot)).map(({ seed, status }) => ({ seed, status })),
    };
  });
  return { name, dataset: dataset.name, split, variants, baseline, rows: resultRows(tallies, baseline) };
}
