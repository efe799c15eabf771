import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { isActive } from '../../core/runs/run.ts';
import type { RunRow } from '../../core/runs/views.ts';
import { orpc } from '../api/client.ts';

/** Every run, the newest first. The shell keeps the list fresh, so a screen that opens need not fetch it again. */
export function useRuns(): UseQueryResult<RunRow[]> {
  return useQuery(orpc.runs.list.queryOptions({ staleTime: Infinity }));
}

/** The runs that train, and then those that wait, in their order. */
export function queueOf(runs: RunRow[]): RunRow[] {
  const waits = (run: RunRow): number => Number(run.status === 'queued');
  return runs.filter(isActive).toSorted((a, b) => waits(a) - waits(b) || a.position - b.position);
}
