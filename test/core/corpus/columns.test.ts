import { expect, test } from 'vitest';
import { read } from './fixtures.ts';

const tokens = ['Ada', 'King', 'Bob', 'met', 'in', 'New', 'South', 'Wales'];
const EXPECTED = ['PER: Ada King', 'PER: Bob', 'LOC: New South Wales'];
const BIO = 'B-PER I-PER B-PER O O B-LOC I-LOC I-LOC';

function rows(tags, line = (token, tag, _index) => `${token} ${tag}`) {
  return `${tags
    .split(' ')
    .map((tag, index) => line(tokens[index], tag, index))
    .join('\n')}\n`;
}

test.each([
  ['BIO', BIO],
  ['IOB1', 'I-PER I-PER B-PER O O I-LOC I-LOC I-LOC'],
  ['IOE', 'I-PER E-PER E-PER O O I-LOC I-LOC E-LOC'],
  ['BIOES', 'B-PER E-PER S-PER O O B-LOC I-LOC E-LOC'],
  ['BILOU', 'B-PER L-PER U-PER O O B-LOC I-LOC L-LOC'],
  ['BMES', 'B-PER E-PER S-PER O O B-LOC M-LOC E-LOC'],
  ['underscores', BIO.replaceAll('-', '_')],
  ['suffixes', 'PER-B PER-I PER-B O O LOC-B LOC-I LOC-I'],
])('%s tags give the same entities, the last token included', async (_, tags) => {
  expect(await read(rows(tags))).toMatchObject({ entities: EXPECTED, problems: [] });
});

test.each([
  ['the tag first', (token, tag) => `${tag}\t${token}`],
  ['numbers and remarks', (token, tag, index) => `${index + 1}\t${token}\t${tag}\t-\tsomeone`],
  ['parts of speech', (token, tag) => `${token} NNP ${tag}`],
  ['quotes from a spreadsheet', (token, tag) => `"${token}"\t"${tag}"`],
  [
    'tabs and spaces mixed',
    (token, tag, index) => (index % 2 ? `${token}\tNNP ${tag}` : `${token} NNP\t${tag}`),
  ],
])('columns are found with %s', async (_, line) => {
  const corpus = await read(rows(BIO, line));
  expect(corpus).toMatchObject({ entities: EXPECTED, problems: [] });
  expect(corpus.sentences[0]!.tokens).toEqual(tokens);
});

test('chunks are not entities unless --tag-columns says so, and -DOCSTART- starts a document', async () => {
  const content = `-DOCSTART- -X- -X- O\n\n${rows(BIO, (token, tag) => `${token} NNP B-NP ${tag}`)}\n`.repeat(
    2,
  );
  const { entities, sentences, warnings } = await read(content);
  expect(entities).toEqual([...EXPECTED, ...EXPECTED]);
  expect(new Set(sentences.map(({ doc }) => doc)).size).toBe(2);
  expect(warnings).toEqual([expect.stringMatching(/Column 3 .*--tag-columns/)]);
  expect((await read(content, { tagColumns: [3] })).entities).toHaveLength(16);
});

test('bare types, layers in one column and rows with more layers are read', async () => {
  expect((await read(rows('PER PER O O O LOC LOC LOC'))).entities).toEqual([EXPECTED[0], EXPECTED[2]]);
  const nested = ['LOC: New South Wales', 'LOC: Wales'];
  expect((await read(rows('O O O O O B-LOC I-LOC L-LOC|U-LOC'))).entities).toEqual(nested);
  expect((await read(rows('O O O O O B-LOC I-LOC I-LOC\tB-LOC'))).entities).toEqual(nested);
});

test('# is a comment only where the line is no row, and a space can be a token', async () => {
  const { sentences, problems } = await read(
    '# sent_id = s1\n# text = # O\n#\tO\n#tag\tB-X\n \tO\n\u3000\tO\nNew York\tB-Big city\n',
  );
  expect(problems).toEqual([]);
  expect(sentences).toEqual([
    {
      id: 's1',
      tokens: ['#', '#tag', ' ', '\u3000', 'New York'],
      entities: [
        { start: 1, end: 2, type: 'X' },
        { start: 4, end: 5, type: 'Big city' },
      ],
    },
  ]);
});

test('a line of headings is passed over, and a bad line is named', async () => {
  const { entities, errors, warnings } = await read(`token tag\n${rows(BIO)}\nAda\nleft X-PER\n`);
  expect(entities).toEqual(EXPECTED);
  expect(warnings).toEqual([expect.stringContaining('line 1')]);
  expect(errors).toEqual([
    expect.stringMatching(/line 11: .*1 of the 2 columns/),
    expect.stringMatching(/line 12: .*"X-PER" is not a tag/),
  ]);
});
