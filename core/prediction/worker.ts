import { serve } from '../child.ts';
import type { Sentence } from '../corpus/sentence.ts';
import type { Inspection } from '../models/inspection.ts';
import type { OnProgress } from '../progress.ts';
import type { ComputeOptions } from './model.ts';
import { loadPredictor, type Predictor } from './predictor.ts';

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

  inspect(sentence: Sentence, onProgress: OnProgress): Promise<Inspection> {
    report = onProgress;
    return predictor.inspect(sentence);
  },
};

export type PredictionService = typeof service;

serve(service);
