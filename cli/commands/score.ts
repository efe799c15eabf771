import type { Command } from 'commander';
import type { ReadOptions } from '../../core/corpus/options.ts';
import { errorsAmong } from '../../core/corpus/problems.ts';
import { readCorpus, readSentences } from '../../core/corpus/read.ts';
import type { Sentence } from '../../core/corpus/sentence.ts';
import { checkAlignment } from '../../core/evaluation/alignment.ts';
import { METRICS, type Score, score } from '../../core/evaluation/scores.ts';
import { formatScore } from '../../core/format.ts';
import { print, table } from '../output.ts';
import { note } from '../progress.ts';
import { addReadOptions, readOptionsOf } from '../read-options.ts';

function row(name: string, counts: Score): (string | number)[] {
  const { tp, fp, fn } = counts;
  return [name, ...METRICS.map((metric) => formatScore(counts[metric])), tp + fn, tp, fp, fn];
}

/** The options describe the gold. Another system's predictions may share its layout, but Spanlab's own do not. */
async function readPredicted(path: string, options: ReadOptions): Promise<Sentence[]> {
  if (Object.keys(options).length === 0) return readSentences(path);
  const native = await readCorpus(path, { format: 'native' }).catch(() => undefined);
  const entities = native?.sentences.flatMap((sentence) => sentence.entities) ?? [];
  const isOurs =
    native &&
    errorsAmong(native.problems).length === 0 &&
    entities.length > 0 &&
    entities.every((entity) => 'score' in entity);
  return isOurs ? native.sentences : readSentences(path, options);
}

export function define(command: Command): void {
  addReadOptions(command)
    .argument('<gold>', 'a corpus, in any format that Spanlab reads')
    .argument('<predicted>', 'predictions for the same sentences, in the same order')
    .action(async (goldPath: string, predictedPath: string, flags: object) => {
      const gold = await readSentences(goldPath, readOptionsOf(flags));
      const predicted = await readPredicted(predictedPath, readOptionsOf(flags));
      checkAlignment({ name: goldPath, sentences: gold }, { name: predictedPath, sentences: predicted });
      const scores = score(
        gold.map(({ entities }) => entities),
        predicted.map(({ entities }) => entities),
      );
      const strays = Object.entries(scores.types).flatMap(([type, { tp, fn }]) =>
        tp + fn === 0 ? `"${type}"` : [],
      );
      if (strays.length > 0)
        note(
          `warning: The gold has no entity of type ${strays.join(' or ')}, so those predictions count as wrong.`,
        );
      print(command, scores, () =>
        table(
          ['Type', 'Precision', 'Recall', 'F1', 'Support', 'TP', 'FP', 'FN'],
          [...Object.entries(scores.types).map(([type, counts]) => row(type, counts)), row('Total', scores)],
        ),
      );
    });
}
