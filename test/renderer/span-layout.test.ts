import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { contains } from '../../core/corpus/sentence.ts';
import { layOut } from '../../renderer/spans/layout.ts';
import { joinTokens } from '../../renderer/spans/writing.ts';

const WORDS = ['IL-2', 'a', 'receptor', '.', '42', '北', '京', '。', 'שלום', 'مرحبا', '😀', 'x'.repeat(60)];
const measure = (tokens, lineWidth) => ({
  tokenWidths: tokens.map((token) => 8 * token.length),
  spaceWidth: 4,
  lineWidth,
});
const mark = (start, end, more = {}) => ({
  entity: { start, end, type: 'T', ...more },
  side: 'below',
  labelWidth: 10,
});
const draw = (tokens, marks, lineWidth = 1000) => layOut(tokens, marks, measure(tokens, lineWidth));

const drawings = fc
  .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 30, size: 'max' })
  .chain((tokens) => {
    const entity = fc
      .uniqueArray(fc.nat(tokens.length), { minLength: 2, maxLength: 4 })
      .map((cuts) => cuts.toSorted((a, b) => a - b))
      .map((cuts) => ({
        start: cuts[0],
        end: cuts.at(-1),
        type: 'T',
        fragments: cuts.length === 4 ? [cuts.slice(0, 2), cuts.slice(2)] : undefined,
      }));
    const anyMark = fc.record({
      entity,
      side: fc.constantFrom('above', 'below'),
      labelWidth: fc.integer({ min: 5, max: 120 }),
    });
    return fc.record({
      tokens: fc.constant(tokens),
      marks: fc.array(anyMark, { maxLength: 20, size: 'max' }),
      width: fc.integer({ min: 120, max: 700 }),
    });
  });

const holds = (check) =>
  fc.assert(
    fc.property(
      drawings,
      ({ tokens, marks, width }) => void check(draw(tokens, marks, width), tokens, marks, width),
    ),
    { seed: 5, numRuns: 200 },
  );
const pairs = (items) => items.flatMap((a, index) => items.slice(index + 1).map((b) => [a, b]));
const touch = (a, b) => a.left < b.right && b.left < a.right;

describe('for any sentence and spans', () => {
  test('every token is drawn once, clear of the others, and within the line unless it is wider', () =>
    holds((lines, tokens, _marks, width) => {
      const drawn = lines.flatMap((line) => line.tokens.map(({ index }) => index).toSorted((a, b) => a - b));
      expect(drawn).toEqual([...tokens.keys()]);
      expect(lines.flatMap((line) => pairs(line.tokens)).filter(([a, b]) => touch(a, b))).toEqual([]);
      const overflowing = lines.filter((line) => line.tokens[0].left < 0 || line.tokens.at(-1).right > width);
      expect(overflowing.filter((line) => line.tokens.length > 1)).toEqual([]);
    }));

  test("bars lie under an entity's tokens and no others", () =>
    holds((lines, tokens, marks) =>
      marks.forEach(({ entity: { start, end, fragments } }, index) => {
        const covered = lines.flatMap((line) => {
          const bars = line.marks.filter((placed) => placed.mark === index).flatMap((placed) => placed.bars);
          return line.tokens
            .filter((token) => bars.some((bar) => touch(bar, token)))
            .map((token) => token.index);
        });
        const expected = (fragments ?? [[start, end]]).flatMap(([from, to]) =>
          [...tokens.keys()].slice(from, to),
        );
        expect(covered.toSorted((a, b) => a - b)).toEqual(expected);
      }),
    ));

  test('no bar or label touches another in its lane, and labels stay within the line', () =>
    holds((lines, _tokens, _marks, width) => {
      const ink = ({ bars, label }) => [...bars, label];
      const clashes = lines
        .flatMap((line) => pairs(line.marks))
        .filter(([a, b]) => a.side === b.side && a.lane === b.lane)
        .filter(([a, b]) => ink(a).some((one) => ink(b).some((other) => touch(one, other))));
      expect(clashes).toEqual([]);
      expect(
        lines.flatMap((line) => line.marks).filter(({ label }) => label.left < 0 || label.right > width),
      ).toEqual([]);
    }));

  test('an entity lies farther from the text than those inside it', () =>
    holds((lines, _tokens, marks) => {
      const encloses = (outer, inner) =>
        !outer.fragments && contains(outer, inner) && !contains(inner, outer);
      const upsideDown = lines
        .flatMap((line) => pairs(line.marks))
        .flatMap((pair) => [pair, pair.toReversed()])
        .filter(
          ([a, b]) =>
            a.side === b.side && encloses(marks[a.mark].entity, marks[b.mark].entity) && a.lane <= b.lane,
        );
      expect(upsideDown).toEqual([]);
    }));
});

test('neighbours share a lane, while identical and crossing spans get one each', () => {
  const tokens = ['alpha', 'beta', 'gamma'];
  const lanes = (...marks) => draw(tokens, marks)[0].lanes.below;
  expect(lanes(mark(0, 1), mark(1, 2), mark(2, 3))).toBe(1);
  expect(lanes(mark(0, 2), mark(0, 2), mark(0, 2))).toBe(3);
  expect(lanes(mark(0, 2), mark(1, 3))).toBe(2);
});

test('a wrapped entity is open where it goes on', () => {
  const ends = (tokens) =>
    draw(tokens, [mark(0, 3)], 50).map(({ marks: [{ bars }] }) =>
      [bars[0].openLeft, bars[0].openRight].join(),
    );
  expect(ends(['alpha', 'beta', 'gamma'])).toEqual(['false,true', 'true,true', 'true,false']);
  expect(ends(['שלום', 'עולם', 'גדול'])).toEqual(['true,false', 'true,true', 'false,true']);
});

test('right-to-left text starts at the right, and a Latin name within it keeps its order', () => {
  const [line] = draw(['הוא', 'גר', 'בעיר', 'New', 'York', '.'], []);
  expect(line.tokens.map(({ index }) => index)).toEqual([5, 3, 4, 2, 1, 0]);
  expect(line.tokens.at(-1).right).toBe(1000);
});

test('an entity that mixes directions is closed at both ends', () => {
  const [{ marks }] = draw(['הוא', 'גר', 'בעיר', 'New', 'York'], [mark(2, 5)]);
  expect(marks[0].bars).toMatchObject([{ openLeft: false, openRight: false }]);
});

test('Chinese characters are set without spaces', () => {
  expect(joinTokens(['北', '京', '，', 'New', 'York'])).toBe('北京， New York');
});
