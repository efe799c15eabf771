import { describe, expect, test } from 'vitest';
import { engine } from '../support/engine.ts';
import { gradientOf, outputOf, twinForTests } from './comparison.ts';

/** For each of their tensors that is not next to nothing, ours' distance from it as a share of its length. */
function relativeErrors(ours, theirs) {
  const length = (values) => Math.sqrt(values.reduce((sum, value) => sum + value ** 2, 0));
  return Object.entries(theirs)
    .filter(([, expected]) => length(expected) > 1e-3)
    .map(([name, expected]) => [
      name,
      length(expected.map((value, at) => value - ours[name][at])) / length(expected),
    ]);
}

// A card uses other kernels in bf16, such as fused attention. Its 8 bits of precision can also change which
// value is a maximum, so these bounds catch a wrong kernel rather than a slightly inexact one.
describe.runIf(engine.precision === 'bf16')('in bf16', () => {
  const compare = twinForTests();

  test.each([
    { type: 'span' },
    { type: 'span', window: 16 },
    // Thresholds of 0 keep rounding from changing the candidates.
    { type: 'scan', variant: 'baagcn', startThreshold: 0, endThreshold: 0 },
  ])('stays near the twin: %j', async (settings) => {
    using both = await compare(settings);
    expect(relativeErrors(outputOf(both), both.theirs.output).filter(([, error]) => !(error < 0.05))).toEqual(
      [],
    );
    expect(
      relativeErrors(gradientOf(both), both.theirs.gradient).filter(([, error]) => !(error < 0.3)),
    ).toEqual([]);
  });
});
