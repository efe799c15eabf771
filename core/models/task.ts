import type { ModelConfig } from '../config/schema.ts';
import { entityKey, type Entity, type Sentence } from '../corpus/sentence.ts';
import { UserError } from '../errors.ts';
import { Random } from '../random.ts';
import { dropConflicts, type Decoding } from './selection.ts';

/** What a model is to find, as its config and the training data settle it. */
export interface Task {
  types: string[];
  maxSpanWidth: number;
  decoding: Decoding;
}

/** A gold entity that a model can be taught. */
export interface Target extends Entity {
  typeIndex: number;
}

const MIN_SPAN_WIDTH = 32;

/** The sentences that a run learns from. A fraction picks the same ones for every seed, so that seeds compare. */
export function trainingSentences(train: Sentence[], fraction: number): Sentence[] {
  const usable = train.filter(({ tokens }) => tokens.length > 0);
  if (fraction === 1) return usable;
  const chosen = new Set(
    new Random('fraction').shuffled(usable).slice(0, Math.ceil(fraction * usable.length)),
  );
  return usable.filter((sentence) => chosen.has(sentence));
}

export function defineTask(model: ModelConfig, train: Sentence[]): Task {
  const bySentence = train.map(({ entities }) => entities.filter((entity) => !entity.fragments));
  const entities = bySentence.flat();
  if (entities.length === 0)
    throw new UserError('The training set has no continuous entities, so there is nothing to learn.');
  const widest = entities.reduce((width, { start, end }) => Math.max(width, end - start), 0);
  const isFlat = bySentence.every((spans) => dropConflicts(spans, 'flat').length === spans.length);
  return {
    types: [...new Set(entities.map(({ type }) => type))].toSorted(),
    maxSpanWidth:
      model.maxSpanWidth === 'auto' ? Math.max(MIN_SPAN_WIDTH, Math.ceil(1.5 * widest)) : model.maxSpanWidth,
    decoding: model.decoding === 'auto' ? (isFlat ? 'flat' : 'nested') : model.decoding,
  };
}

/** The continuous entities of known type and allowed width. If a span can have one type only, it keeps the first. */
export function targetsOf({ entities }: Sentence, task: Task, oneTypeASpan = false): Target[] {
  const targets = entities
    .map((entity) => ({ ...entity, typeIndex: task.types.indexOf(entity.type) }))
    .filter(
      ({ start, end, fragments, typeIndex }) =>
        !fragments && typeIndex >= 0 && end - start <= task.maxSpanWidth,
    )
    .toSorted((a, b) => a.end - b.end || b.start - a.start || a.typeIndex - b.typeIndex);
  return targets.filter((target, index) => {
    const earlier = targets[index - 1];
    const sameSpan = earlier?.start === target.start && earlier.end === target.end;
    return !sameSpan || (!oneTypeASpan && earlier.type !== target.type);
  });
}

/** The recall of a model that scored every span perfectly, and then decoded as it must. */
export function recallCeiling(model: ModelConfig, task: Task, sentences: Sentence[]): number {
  const isSpanModel = model.type === 'span';
  const multiLabel = isSpanModel && model.multiLabel;
  let [gold, reachable] = [0, 0];
  for (const sentence of sentences) {
    const targets = targetsOf(sentence, task, isSpanModel && !multiLabel);
    const hasConflicts = isSpanModel || task.decoding === 'flat';
    reachable += (hasConflicts ? dropConflicts(targets, task.decoding, multiLabel) : targets).length;
    gold += new Set(sentence.entities.map(entityKey)).size;
  }
  return gold === 0 ? 1 : reachable / gold;
}

export function needsTrees(model: ModelConfig): boolean {
  return model.type === 'scan' && !['baseline', 'attention', 'aggcn'].includes(model.variant);
}

/** The config with a query for each of the task's types, and for no other. */
export function withQueries<Model extends ModelConfig>(model: Model, { types }: Task): Model {
  if (model.type !== 'scan') return model;
  const query = (type: string): string =>
    Object.hasOwn(model.queries, type)
      ? model.queries[type]!
      : `find all ${type.replaceAll('_', ' ')} entities in the context`;
  return { ...model, queries: Object.fromEntries(types.map((type) => [type, query(type)])) };
}
