import { create } from 'zustand';
import type { Update } from '../../core/api/procedure.ts';
import { messageOf } from '../../core/errors.ts';
import type { OnProgress, Progress } from '../../core/progress.ts';

/** The latest lines of a job's log that are kept. */
const LOG_LINES = 2000;

export interface JobState {
  status: 'running' | 'failed' | 'done';
  progress?: Progress;
  log: string[];
  error?: string;
}

type Work<Result> = () => Promise<AsyncGenerator<Update<Result>>>;

export interface Job {
  state?: JobState;
  running: boolean;
  start<Result>(work: Work<Result>, onDone?: (result: Result) => void): void;
  /** Forgets a failure. */
  dismiss(): void;
}

/** Follows a stream of progress to its result. */
export async function resultOf<Result>(
  updates: AsyncGenerator<Update<Result>>,
  onProgress?: OnProgress,
): Promise<Result> {
  for await (const update of updates) {
    if ('result' in update) return update.result;
    onProgress?.(update.progress);
  }
  throw new Error('The connection ended before the work did.');
}

const useJobs = create<Record<string, JobState | undefined>>(() => ({}));

async function run<Result>(
  name: string,
  work: Work<Result>,
  onDone?: (result: Result) => void,
): Promise<void> {
  if (useJobs.getState()[name]?.status === 'running') return;
  let state: JobState = { status: 'running', log: [] };
  const update = (change: Partial<JobState>): void =>
    useJobs.setState({ [name]: (state = { ...state, ...change }) });
  update({});
  const onProgress = (progress: Progress): void => {
    const line = progress.line ?? (progress.task === state.progress?.task ? undefined : progress.task);
    update({ progress, log: line === undefined ? state.log : [...state.log, line].slice(-LOG_LINES) });
  };
  try {
    const result = await resultOf(await work(), onProgress);
    update({ status: 'done' });
    onDone?.(result);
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
