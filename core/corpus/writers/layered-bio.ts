import type { Entity, Sentence } from '../sentence.ts';
import { withoutSpaces, type OnLoss, type Writer } from './writer.ts';

/** One column of tags for each layer. Short entities are placed first, so inner ones come in the first column. */
function layersOf({ tokens, entities }: Sentence, onLoss: OnLoss): string[][] {
  const layers: string[][] = [];
  const width = ({ start, end }: Entity): number => end - start;
  for (const { start, end, type, fragments } of entities.toSorted((a, b) => width(a) - width(b))) {
    if (fragments) {
      onLoss('discontinuous entities were left out');
      continue;
    }
    let layer = layers.find((tags) => tags.slice(start, end).every((tag) => tag === 'O'));
    if (!layer) layers.push((layer = tokens.map(() => 'O')));
    const name = withoutSpaces(type, 'type names', onLoss);
    layer.fill(`I-${name}`, start, end)[start] = `B-${name}`;
  }
  return layers;
}

function* blocks(sentences: Sentence[], onLoss: OnLoss): Generator<string> {
  const layers = sentences.map((sentence) => layersOf(sentence, onLoss));
  const columns = layers.reduce((most, { length }) => Math.max(most, length), 1);
  for (const [index, { tokens }] of sentences.entries()) {
    for (const [position, token] of tokens.entries()) {
      const tags = Array.from({ length: columns }, (_, column) => layers[index]![column]?.[position] ?? 'O');
      yield `${withoutSpaces(token, 'tokens', onLoss)}\t${tags.join('\t')}\n`;
    }
    yield '\n';
  }
}

export const layeredBio: Writer = {
  keeps: [],
  files: (split, sentences, onLoss) => [[`${split}.iob2`, blocks(sentences, onLoss)]],
};
