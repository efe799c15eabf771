import type { CorpusFile, Format } from '../corpus-file.ts';
import { asList, asObject, firstOf, isObject, isText, listsKey, namesOf, type Json } from '../fields.ts';
import type { Draft } from '../offsets/draft.ts';
import { resolveDrafts } from '../offsets/resolve.ts';
import { RecordError } from '../problems.ts';
import { mergeDrafts, readMentions } from './spans.ts';

const MERGED = 'A task has several annotations and no one ground truth, so they were merged.';

/** The spans of a JSON-MIN export lie under the name of each of the project's label controls. */
function minimalSpans(task: Json): unknown[] {
  return Object.values(task)
    .filter((value) => listsKey(value, 'labels') && listsKey(value, 'start'))
    .flat();
}

/** The regions that people marked. `predictions` and `drafts` are not gold, and neither is a skipped annotation. */
function regionsOf(task: Json, where: string, { log }: CorpusFile): Json[] | undefined {
  const all = asList(task.annotations ?? task.completions ?? [], '"annotations"').map((one) =>
    asObject(one, 'An annotation'),
  );
  const submitted = all.filter((one) => !one.was_cancelled && !one.skipped);
  const truths = submitted.filter((one) => one.ground_truth);
  const chosen = truths.length > 0 ? truths : submitted;
  if (chosen.length === 0) return undefined;
  if (chosen.length > 1) log.count(where, MERGED);
  if (chosen.length < submitted.length)
    log.count(where, 'A task has a ground truth, so its other annotations were left out.');
  return chosen
    .flatMap(({ result }) => asList(result ?? [], '"result"').map((region) => asObject(region, 'A result')))
    .filter(
      ({ value, type }) => isObject(value) && (isText(type) ? type.endsWith('labels') : 'start' in value),
    );
}

function textOf(data: Json, regions: Json[]): string {
  const texts = Object.values(data).filter(isText);
  const text =
    firstOf(data, [...regions.map(({ to_name }) => String(to_name)), 'text', '$undefined$'], isText) ??
    (texts.length === 1 ? texts[0] : undefined);
  if (isText(text)) return text;
  throw new RecordError('No field of the task is plainly its text. Name that field "text".');
}

function draftsOf(task: Json, where: string, file: CorpusFile): Draft[] {
  const isFull = isObject(task.data);
  const regions = isFull ? regionsOf(task, where, file) : minimalSpans(task).map((value) => ({ value }));
  if (!regions && !file.options.forPrediction) {
    file.log.count(where, 'A task that nobody has annotated was left out.');
    return [];
  }
  const text = textOf(isFull ? (task.data as Json) : task, regions ?? []);
  const mentions = readMentions(
    (regions ?? []).map(({ value }) => value),
    where,
    file,
  );
  // Label Studio repeats a line break within a region as a backslash and an n.
  if (!text.includes('\\n'))
    for (const mention of mentions) mention.text = mention.text?.replaceAll('\\n', '\n');
  return [{ where, text, mentions, ...namesOf(task) }];
}

/** Label Studio's JSON and JSON-MIN exports. */
export const labelStudio: Format = {
  name: 'label-studio',
  recognises: (file) => file.objects().some((task) => isObject(task.data) || minimalSpans(task).length > 0),
  read(file) {
    const drafts = file.readRecords((task, where) => draftsOf(task, where, file));
    // JSON-MIN repeats a task for each of its annotations.
    const tasks = mergeDrafts(file, drafts, ({ id, text }) => id && `${id} ${text}`, MERGED);
    return resolveDrafts(file, tasks, { offsets: 'characters', ends: 'exclusive', certainty: 'specified' });
  },
};
