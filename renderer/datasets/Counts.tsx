import type { ReactElement } from 'react';
import { Bar, BarChart, type BarShapeProps, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { useWidth } from '../components/use-width.ts';
import { valueAxis } from '../figures/axes.ts';
import { axisStyle, gridStyle, tooltipStyle } from '../figures/chart-style.ts';
import { Figure } from '../figures/Figure.tsx';
import { formatCount, formatNumber } from '../format.ts';
import type { Bin } from './bins.ts';

const HEIGHT = 190;

interface TickProps {
  x: number | string;
  y: number | string;
  payload: { value: string | number };
}

/** Recharts' own ticks measure their text in the page, one layout each. */
function plainTick(shift: string, textAnchor: 'middle' | 'end'): (tick: TickProps) => ReactElement {
  return ({ x, y, payload: { value } }) => (
    <text {...axisStyle.tick} transform={`translate(${x} ${y}) ${shift}`} textAnchor={textAnchor}>
      {typeof value === 'number' ? formatNumber(value) : value}
    </text>
  );
}

const [LEVEL, ASLANT, BESIDE] = [
  plainTick('translate(0 8)', 'middle'),
  plainTick('translate(4 4) rotate(-35)', 'end'),
  plainTick('translate(0 4)', 'end'),
];

function plainBar({ x, y, width, height, fill }: BarShapeProps): ReactElement {
  return <rect x={x} y={y} width={width} height={height} fill={fill} rx={1.5} />;
}

export function Counts({
  title,
  axis,
  unit,
  bins,
}: {
  title: string;
  axis: string;
  unit: string;
  bins: Bin[];
}): ReactElement {
  const [ref, width] = useWidth();
  // Names are all shown, aslant where they are many. Of numbers, a few are enough.
  const isNamed = axis === 'type';
  const labels = isNamed && bins.length > 6 ? { tick: ASLANT, height: 70 } : { tick: LEVEL, height: 36 };
  const counts = valueAxis(0, Math.max(5, ...bins.map(({ count }) => count)), false);
  return (
    <Figure title={title} table={() => [[axis, unit], ...bins.map(({ label, count }) => [label, count])]}>
      <div ref={ref} style={{ height: HEIGHT, contain: 'inline-size' }}>
        {width > 0 && (
          <BarChart width={width} height={HEIGHT} data={bins} barCategoryGap="8%" title={title}>
            <CartesianGrid {...gridStyle} syncWithTicks />
            <XAxis
              {...axisStyle}
              {...labels}
              dataKey="label"
              interval={isNamed ? 0 : Math.floor(bins.length / 8)}
            />
            <YAxis {...axisStyle} {...counts} tick={BESIDE} axisLine={false} width={44} interval={0} />
            <Tooltip {...tooltipStyle} formatter={(count) => [`${formatCount(Number(count))} ${unit}`]} />
            <Bar
              dataKey="count"
              fill="var(--mantine-color-indigo-4)"
              shape={plainBar}
              maxBarSize={56}
              isAnimationActive={false}
            />
            <text {...axisStyle.tick} x={width / 2 + 22} y={HEIGHT - 6} textAnchor="middle">
              {!isNamed && axis}
            </text>
          </BarChart>
        )}
      </div>
    </Figure>
  );
}
