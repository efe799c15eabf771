import type { ModelConfig, ScanConfig } from '../config/schema.ts';
import {
  crosses,
  type Entity,
  entityKey,
  overlaps,
  type ScoredEntity,
  type Span,
} from '../corpus/sentence.ts';
import type { Inspection, ScanInspection, SpanInspection } from '../models/inspection.ts';
import { distinctEntities } from './scores.ts';
import { sum } from './statistics.ts';

/** Why a model did not predict a gold entity. */
export interface Miss {
  entity: Entity;
  /** What the model gave it, or `null` if it was never scored. */
  score: number | null;
  reason: string;
  /** The prediction that won over it, if one did. */
  rival?: ScoredEntity;
}

type Explanation = Omit<Miss, 'entity'>;

const UNKNOWN_TYPE = { score: null, reason: 'The training set has no entity of this type.' };
const TOO_WIDE = { score: null, reason: 'It is wider than the widest span that the model scores.' };

function sameSpan(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end;
}

/** The model wanted the span, so decoding dropped it: for one that crosses it or, in a flat corpus, overlaps it. */
function lostInDecoding(entity: Entity, score: number, predicted: readonly ScoredEntity[]): Explanation {
  const ranked = predicted.toSorted((a, b) => b.score - a.score);
  const rival =
    ranked.find((other) => crosses(other, entity) && other.score >= score) ??
    ranked.find((other) => overlaps(other, entity));
  return { score, rival, reason: 'Decoding dropped it for a more confident span that overlaps it.' };
}

function explainSpan(entity: Entity, inspection: SpanInspection, multiLabel: boolean): Explanation {
  const { types, cells, probabilities, entities } = inspection;
  const type = types.indexOf(entity.type);
  const cell = cells.findIndex((span) => sameSpan(span, entity));
  if (type < 0) return UNKNOWN_TYPE;
  if (cell < 0) return TOO_WIDE;
  const row = [...probabilities.data.subarray(cell * types.length, (cell + 1) * types.length)];
  const score = row[type]!;
  const none = 1 - (multiLabel ? score : sum(row));
  const highest = multiLabel ? score : Math.max(...row);
  if (none >= highest) return { score, reason: `“No entity” won on this span, with ${none.toFixed(2)}.` };
  if (highest === score) return lostInDecoding(entity, score, entities);
  return { score, reason: `${types[row.indexOf(highest)]} won on this span, with ${highest.toFixed(2)}.` };
}

function explainScan(entity: Entity, { queries, entities }: ScanInspection, config: ScanConfig): Explanation {
  const query = queries.find(({ type }) => type === entity.type);
  if (!query) return UNKNOWN_TYPE;
  const match = query.matches.find((span) => sameSpan(span, entity))?.probability;
  if (match === undefined) return TOO_WIDE;
  const hurdles = [
    ['start', query.start[entity.start]!, config.startThreshold],
    ['end', query.end[entity.end - 1]!, config.endThreshold],
    ['match', match, config.matchThreshold],
  ] as const;
  const score = hurdles.reduce((product, [, probability]) => product * probability, 1);
  const failed = hurdles
    .filter(([, probability, threshold]) => probability <= threshold)
    .map(
      ([name, probability, threshold]) =>
        `Its ${name} probability, ${probability.toFixed(2)}, does not pass ${threshold}.`,
    );
  return failed.length > 0 ? { score, reason: failed.join(' ') } : lostInDecoding(entity, score, entities);
}

export function explainMisses(gold: readonly Entity[], inspection: Inspection, config: ModelConfig): Miss[] {
  const found = new Set(inspection.entities.map(entityKey));
  const explain = (entity: Entity): Explanation => {
    if (entity.fragments)
      return { score: null, reason: 'It is discontinuous, which the model cannot express.' };
    if (inspection.model === 'scan') return explainScan(entity, inspection, config as ScanConfig);
    return explainSpan(entity, inspection, config.type === 'span' && config.multiLabel);
  };
  return [...distinctEntities(gold)].flatMap(([key, entity]) =>
    found.has(key) ? [] : { entity, ...explain(entity) },
  );
}
