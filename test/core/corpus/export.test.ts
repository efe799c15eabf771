import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entityOver } from '../../../core/corpus/entities.ts';
import { exportSplits } from '../../../core/corpus/export.ts';
import { EXPORT_FORMATS } from '../../../core/corpus/options.ts';
import { readSentences } from '../../../core/corpus/read.ts';
import { entityKey } from '../../../core/corpus/sentence.ts';
import { scratchFolder } from '../../cli/lab.ts';
import { folderOf } from './fixtures.ts';

const token = fc.constantFrom(
  'a',
  'Mr.',
  'cells.',
  ',',
  '.',
  '#',
  '"',
  'O',
  'B-X',
  '1',
  '2',
  '北京',
  '😀',
  'é',
  '&amp;',
  '[',
  '{',
  '-',
  '\u200B',
);
const sentence = fc.array(token, { minLength: 1, maxLength: 8 }).chain((tokens) => {
  const indexes = fc.uniqueArray(fc.nat(tokens.length - 1), { minLength: 1 });
  const entity = fc
    .tuple(indexes, fc.constantFrom('PER', 'cell_line', 'creative-work', '地名'))
    .map(([at, type]) =>
      entityOver(
        at.map((index) => [index, index + 1]),
        type,
      ),
    );
  return fc
    .uniqueArray(entity, { maxLength: 5, selector: entityKey })
    .map((entities) => ({ tokens, entities }));
});

function essence(sentences) {
  return sentences.map(({ tokens, entities }) => [tokens, entities.map(entityKey).sort()]);
}

test.each(EXPORT_FORMATS)(
  '%s gives back what was written, or says what it could not hold',
  async (format) => {
    await fc.assert(
      fc.asyncProperty(fc.array(sentence, { minLength: 1, maxLength: 5 }), async (sentences) => {
        const { paths, losses } = await exportSplits([['train', sentences]], {
          folder: scratchFolder(),
          format,
        });
        const held = sentences.map(({ tokens, entities }) => ({
          tokens: tokens.map((word) =>
            word === '\u200B' && ['layered-bio', 'brat'].includes(format) ? '_' : word,
          ),
          entities: entities.filter(({ fragments }) => !fragments || format !== 'layered-bio'),
        }));
        expect(losses.length > 0).toBe(JSON.stringify(held) !== JSON.stringify(sentences));
        expect(essence(await readSentences(paths[0]!))).toEqual(essence(held));
      }),
      { seed: 1, numRuns: 40 },
    );
  },
);

test('spaces, trees and ids that a format cannot hold are reported', async () => {
  const sentences = [
    { id: '1', tokens: ['New York'], heads: [-1], entities: [{ start: 0, end: 1, type: 'big city' }] },
  ];
  const { paths, losses } = await exportSplits([['train', sentences]], {
    folder: scratchFolder(),
    format: 'brat',
  });
  expect(losses).toEqual(
    ['tokens', 'type names', 'their id', 'dependency tree'].map((part) => expect.stringContaining(part)),
  );
  expect(essence(await readSentences(paths[0]!))).toEqual([[['New_York'], ['0,1 big_city']]]);
});

test('a folder with files in it is not written to, and a document cannot name a path', async () => {
  const sentences = [{ doc: '../../out', tokens: ['a'], entities: [] }];
  await expect(
    exportSplits([['train', sentences]], { folder: folderOf({ mine: '' }), format: 'native' }),
  ).rejects.toThrow('not an empty folder');
  const folder = scratchFolder();
  await exportSplits([['train', sentences]], { folder, format: 'brat' });
  expect(readdirSync(join(folder, 'train'))).toContain('000001_______out.txt');
});
