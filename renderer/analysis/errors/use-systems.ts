import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { ScoredSplit } from '../../../core/store/predictions.ts';
import { orpc } from '../../api/client.ts';
import { plural } from '../../format.ts';
import { useRuns } from '../../runs/use-runs.ts';
import { finishedRuns } from '../studies/view.ts';

/** Something to analyse: a run, a variant with all its finished seeds, or an import. */
export interface Choice {
  /** Its ids, joined by commas. */
  value: string;
  label: string;
  group: string;
  splits: ScoredSplit[];
  /** Those of a variant. */
  variant?: { name: string; seeds: number[] };
  imported?: boolean;
}

const splitsOf = (hasTest: boolean): ScoredSplit[] => (hasTest ? ['dev', 'test'] : ['dev']);

export function useChoices(): Map<string, Choice> | undefined {
  const runs = useRuns().data;
  const studies = useQuery(orpc.studies.list.queryOptions()).data;
  const imports = useQuery(orpc.analysis.imports.queryOptions()).data;
  return useMemo(() => {
    if (!runs || !studies || !imports) return undefined;
    const variants = studies.flatMap(({ name, variants: names, slots, dataset }) =>
      names
        .map((variant, index) => ({ variant, ids: finishedRuns(slots, index) }))
        .filter(({ ids }) => ids.length > 1)
        .map(({ variant, ids }) => ({
          value: ids.join(','),
          variant: { name: variant, seeds: ids.map((id) => slots.find(({ run }) => run === id)!.seed) },
          label: `${variant} · ${plural(ids.length, 'seed')}`,
          group: `${name}, on ${dataset.name}`,
          splits: splitsOf(dataset.hasTest),
        })),
    );
    const finished = runs.filter(({ status }) => status === 'finished');
    const namesakes = Map.groupBy(finished, ({ name }) => name);
    const choices: Choice[] = [
      ...variants,
      ...imports.map(({ id, name, dataset, split }) => ({
        ...{ value: id, label: name, splits: [split], imported: true },
        group: `Imported for ${dataset}`,
      })),
      ...finished.map(({ id, name, dataset, test }) => ({
        value: id,
        label: namesakes.get(name)!.length > 1 ? `${name} (${id})` : name,
        group: `Runs on ${dataset.name}`,
        splits: splitsOf(test !== null),
      })),
    ];
    return new Map(choices.map((choice) => [choice.value, choice]));
  }, [runs, studies, imports]);
}
