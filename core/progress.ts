/** News from long work, such as a download or an install. */
export interface Progress {
  task: string;
  done?: number;
  total?: number;
  unit?: 'bytes' | 'sentences';
  /** A line of a tool's own output, for the log. */
  line?: string;
}

export type OnProgress = (progress: Progress) => void;
