import { differences } from '../../config/settings.ts';
import { UserError } from '../../errors.ts';
import type { OnProgress } from '../../progress.ts';
import { fillSlot, findStudy, listStudies, saveStudy, slotsOf } from '../../store/studies.ts';
import type { Workspace } from '../../store/workspace.ts';
import { resumeRun } from '../control.ts';
import { findSameRun, newId, type PreparedRun, prepareRuns, queueRun } from '../create.ts';
import type { RunnerName } from '../run.ts';
import { MAX_STUDY_RUNS, seedList, type Study, type StudyPlan } from './study.ts';

export interface LaunchOptions {
  runner?: RunnerName;
  onProgress?: OnProgress;
}

/** Checks every variant, and reads their data. Seeds change neither. */
async function prepareVariants(
  workspace: Workspace,
  { variants }: StudyPlan,
  { onProgress }: LaunchOptions,
): Promise<PreparedRun[]> {
  const prepared = await prepareRuns(
    workspace,
    variants.map(({ config }) => config),
    { onProgress },
  );
  const other = prepared.findIndex(({ dataset }) => dataset.fingerprint !== prepared[0]!.dataset.fingerprint);
  if (other >= 0) {
    throw new UserError(
      `"${variants[0]!.name}" and "${variants[other]!.name}" use different data, so their scores cannot be compared. ` +
        'Make one study for each dataset.',
    );
  }
  return prepared;
}

/** Stores the study, and gives each variant and seed without a run one: a run that is there already, or a new one. */
function fill(workspace: Workspace, study: Study, prepared: PreparedRun[], { runner }: LaunchOptions): Study {
  const size = study.variants.length * study.seeds.length;
  if (size > MAX_STUDY_RUNS) {
    throw new UserError(`The study would have ${size} runs, and the limit is ${MAX_STUDY_RUNS}. Split it.`);
  }
  saveStudy(workspace, study);
  for (const slot of slotsOf(workspace, study).filter(({ run }) => run === null)) {
    const variant = prepared[slot.variant]!;
    const name = `${study.variants[slot.variant]!.name.slice(0, 150)} · seed ${slot.seed}`;
    const wanted = { ...variant, config: { ...variant.config, seed: slot.seed, name } };
    const run = findSameRun(workspace, wanted) ?? queueRun(workspace, wanted, { runner });
    fillSlot(workspace, study.id, slot, run.id);
  }
  return study;
}

function hasPlan(study: Study, { name, variants }: StudyPlan): boolean {
  return (
    study.name === name &&
    study.variants.length === variants.length &&
    study.variants.every(
      (variant, index) =>
        variant.name === variants[index]!.name &&
        differences([variant.config, variants[index]!.config]).length === 0,
    )
  );
}

/** Queues a study's runs. Starting a study that the workspace has already goes on with that one, and adds any new seeds. */
export async function startStudy(
  workspace: Workspace,
  plan: StudyPlan,
  options: LaunchOptions = {},
): Promise<Study> {
  const prepared = await prepareVariants(workspace, plan, options);
  const { name, fingerprint, sizes } = prepared[0]!.dataset;
  return workspace.write('studies', () => {
    const earlier = listStudies(workspace).find(
      (study) => study.dataset.fingerprint === fingerprint && hasPlan(study, plan),
    );
    const study: Study = {
      ...plan,
      id: earlier?.id ?? newId(),
      createdAt: earlier?.createdAt ?? Date.now(),
      dataset: { name, fingerprint, hasTest: sizes.test !== undefined },
      seeds: seedList([...(earlier?.seeds ?? []), ...plan.seeds]),
    };
    return fill(workspace, study, prepared, options);
  });
}

/** Adds seeds to a study, and queues a run wherever it lacks one. */
export async function extendStudy(
  workspace: Workspace,
  study: Study,
  seeds: readonly number[],
  options: LaunchOptions = {},
): Promise<Study> {
  if (
    seeds.every((seed) => study.seeds.includes(seed)) &&
    slotsOf(workspace, study).every(({ run }) => run)
  ) {
    return study;
  }
  const prepared = await prepareVariants(workspace, study, options);
  if (prepared[0]!.dataset.fingerprint !== study.dataset.fingerprint) {
    throw new UserError(
      `The dataset ${study.dataset.name} has changed since this study began, so new runs could not be compared with ` +
        'its others. Put the data back as it was, or start a new study.',
    );
  }
  return workspace.write('studies', () => {
    // Reading the data takes a while, and the study may have changed meanwhile.
    const current = findStudy(workspace, study.id) ?? study;
    return fill(workspace, { ...current, seeds: seedList([...current.seeds, ...seeds]) }, prepared, options);
  });
}

/** Queues again each of the study's runs that stopped short. */
export function resumeStudy(workspace: Workspace, study: Study, runner?: RunnerName): void {
  for (const { run } of slotsOf(workspace, study)) if (run) resumeRun(workspace, run, runner);
}
