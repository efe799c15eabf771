import { join } from 'node:path';
import type { ScoredEntity, Sentence } from '../../../core/corpus/sentence.ts';
import { writeSentences } from '../../../core/corpus/write.ts';
import { score } from '../../../core/evaluation/scores.ts';
import { Random } from '../../../core/random.ts';
import { startStudy } from '../../../core/runs/studies/launch.ts';
import { loadStudy } from '../../../core/runs/studies/plan.ts';
import { entitiesOf } from '../../../core/runs/analysis/systems.ts';
import { savePredictions } from '../../../core/store/predictions.ts';
import { updateRun } from '../../../core/store/runs.ts';
import { slotsOf } from '../../../core/store/studies.ts';
import { Workspace } from '../../../core/store/workspace.ts';
import { readTrainingSet } from '../models/sentences.ts';

/** As many as GENIA's test set has. */
const TEST_SENTENCES = 1854;

/** Stands in for a trained model: it gets about four entities in five right, and makes every kind of error. */
function madeUpPredictions({ tokens, entities }: Sentence, random: Random): ScoredEntity[] {
  return entities.flatMap(({ start, end, type }) => {
    const [luck, confidence] = [random.uniform(), 0.5 + random.uniform() / 2];
    if (luck < 0.06) return [];
    if (luck < 0.2) [start, end] = [Math.max(0, start - random.below(2)), Math.min(tokens.length, end + 1)];
    if (luck > 0.17 && luck < 0.25) type = 'protein';
    return { start, end, type, score: confidence };
  });
}

/** Fills a workspace with 8 variants × 5 finished seeds on GENIA's sentences, and returns the study's id. */
export async function seedStudy(folder: string, data: string): Promise<string> {
  const sentences = await readTrainingSet(data);
  const test = sentences.splice(-TEST_SENTENCES);
  const sets = [];
  for (const [split, part] of Object.entries({ train: sentences, test })) {
    await writeSentences(join(folder, `${split}.jsonl`), part);
    sets.push(`dataset.${split}=${join(folder, `${split}.jsonl`)}`);
  }
  using workspace = new Workspace(folder);
  const study = await startStudy(workspace, await loadStudy('span-figure-3', sets));
  for (const { run, variant, seed } of slotsOf(workspace, study)) {
    const random = new Random(variant, seed);
    const predicted = test.map((sentence) => madeUpPredictions(sentence, random));
    savePredictions(workspace, run!, 'test', predicted);
    updateRun(workspace, run!, { status: 'finished', test: score(entitiesOf(test), predicted) });
  }
  return study.id;
}
