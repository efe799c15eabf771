import { serve } from '../child.ts';
import type { Sentence } from '../corpus/sentence.ts';
import { UserError } from '../errors.ts';
import { formatBytes } from '../format.ts';
import type { Inspection } from '../models/inspection.ts';
import type { OnProgress } from '../progress.ts';
import type { ComputeOptions } from './model.ts';
import { loadPredictor, type Predictor } from './predictor.ts';

/** More than this would not fit in one message to the host. */
const MOST_INSPECTION_BYTES = 300e6;

function bytesIn(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, part) => sum + bytesIn(part), 0);
}

let predictor: Predictor;
/** The predictor outlives the call that loaded it, so it reports to whichever call is running. */
let report: OnProgress;

const service = {
  async load(
    { folder, ...options }: ComputeOptions & { folder: string },
    onProgress: OnProgress,
  ): Promise<void> {
    report = onProgress;
    predictor = await loadPredictor(folder, {
      ...options,
      onProgress: (progress) => report(progress),
      onNotice: (line) => report({ task: 'Predicting', line }),
    });
  },

  predict(sentences: Sentence[], onProgress: OnProgress): ReturnType<Predictor['predict']> {
    report = onProgress;
    return predictor.predict(sentences);
  },

  async inspect(sentence: Sentence, onProgress: OnProgress): Promise<Inspection> {
    report = onProgress;
    const inspection = await predictor.inspect(sentence);
    const bytes = bytesIn(inspection);
    if (bytes <= MOST_INSPECTION_BYTES) return inspection;
    throw new UserError(
      `The attention maps of this sentence take ${formatBytes(bytes)}, and the limit is ${formatBytes(MOST_INSPECTION_BYTES)}. Inspect a part of it.`,
    );
  },
};

export type PredictionService = typeof service;

serve(service);
