import { create } from 'zustand';
import type { Update } from '../../core/api/procedure.ts';
import { messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';

/** The latest lines of a job's log that are kept. */
const LOG_LINES = 2000;

export interface JobState {
  status: 'running' | 'failed' | 'done';
  progress?: Progress;
  log: string[];
  error?: string;
  retry(): void;
}

export type Work<Result> = () => Promise<AsyncIterable<Update<Result>>>;

export interface Job {
  state?: JobState;
  running: boolean;
  start<Result>(work: Work<Result>, onDone?: (result: Result) => void): void;
  dismiss(): void;
}

const useJobs = create<Record<string, JobState | undefined>>(() => ({}));

async function run<Result>(
  name: string,
  work: Work<Result>,
  onDone?: (result: Result) => void,
): Promise<void> {
  if (useJobs.getState()[name]?.status === 'running') return;
  let state: JobState = { status: 'running', log: [], retry: () => void run(name, work, onDone) };
  const update = (change: Partial<JobState>): void =>
    useJobs.setState({ [name]: (state = { ...state, ...change }) });
  update({});
  try {
    for await (const news of await work()) {
      if ('result' in news) {
        update({ status: 'done' });
        return onDone?.(news.result);
      }
      const { progress } = news;
      const line = progress.line ?? (progress.task === state.progress?.task ? undefined : progress.task);
      update({ progress, log: line === undefined ? state.log : [...state.log, line].slice(-LOG_LINES) });
    }
    throw new Error('The connection ended before the work did.');
  } catch (error) {
    update({ status: 'failed', error: messageOf(error) });
  }
}

/** Long work on the host, such as a download. It is kept by name, so it is still there after a visit to another screen. */
export function useJob(name: string): Job {
  const state = useJobs((jobs) => jobs[name]);
  return {
    state,
    running: state?.status === 'running',
    start: (work, onDone) => void run(name, work, onDone),
    dismiss: () => useJobs.setState({ [name]: undefined }),
  };
}
