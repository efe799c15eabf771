export interface Axis {
  domain: [number, number];
  ticks: number[];
}

/** 1, 2 or 5 times a power of ten, such that about `count` of them cover the span. */
function roundStep(span: number, count: number): number {
  const power = 10 ** Math.floor(Math.log10(span / count));
  return power * [1, 2, 5, 10].find((factor) => factor * power * count >= span * 0.999)!;
}

function multiples(step: number, first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}

/** Exactly these steps, with round ones marked. */
export function stepAxis(from: number, to: number, mostTicks = 6): Axis {
  const end = Math.max(to, from + 1);
  const step = Math.max(1, roundStep(end - from, mostTicks));
  return { domain: [from, end], ticks: multiples(step, Math.ceil(from / step), Math.floor(end / step)) };
}

/** Round bounds around the values. A logarithmic axis takes positive values only. */
export function valueAxis(lowest: number, highest: number, logarithmic: boolean): Axis {
  // Values that lie close together would be a level line between two powers of ten.
  if (logarithmic && highest > 3 * lowest) {
    const first = Math.floor(Math.log10(lowest));
    const decades = Math.max(1, Math.ceil(Math.log10(highest)) - first);
    const stride = Math.ceil(decades / 5);
    const ticks = multiples(stride, 0, Math.ceil(decades / stride)).map((decade) =>
      Number(`1e${first + decade}`),
    );
    return { domain: [ticks[0]!, ticks.at(-1)!], ticks };
  }
  // A level line, or one that differs only by rounding, gets room around it.
  const margin = highest - lowest > 1e-6 * Math.abs(highest) ? 0 : Math.abs(highest) / 10 || 1;
  const [low, high] = [lowest === 0 ? 0 : lowest - margin, highest + margin];
  const step = roundStep(high - low, 5);
  const ticks = multiples(step, Math.floor(low / step), Math.ceil(high / step));
  return { domain: [ticks[0]!, ticks.at(-1)!], ticks };
}
