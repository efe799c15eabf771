import { Center, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { CartesianGrid, LineChart, usePlotArea, useXAxisScale, useYAxisScale, XAxis, YAxis } from 'recharts';
import type { Point } from '../../core/runs/curves.ts';
import { useWidth } from '../components/use-width.ts';
import { stepAxis, valueAxis } from '../figures/axes.ts';
import { axisStyle, axisTitle, gridStyle } from '../figures/chart-style.ts';
import { formatNumber } from '../format.ts';

import type { MetricLook } from './metrics.ts';
import { Pointer } from './Pointer.tsx';
import type { Range, Series } from './series.ts';

interface CurveChartProps {
  series: Series[];
  look: MetricLook;
  logarithmic: boolean;
  range?: Range;
  /** The step that the axis reaches at least, when it is not zoomed. */
  lastStep?: number;
  onZoom: (range?: Range) => void;
  height: number;
}

/** A curve with this many points or fewer shows each of them. */
const FEW_POINTS = 30;
const MARGIN = { top: 8, right: 14, bottom: 0, left: 0 };

function extentOf(series: Series[], logarithmic: boolean): { lowest: number; highest: number; last: number } {
  const extent = { lowest: Infinity, highest: -Infinity, last: 0 };
  for (const { points } of series.filter(({ kind }) => kind !== 'raw')) {
    for (const [step, value] of points) {
      extent.last = Math.max(extent.last, step);
      if (value === null || (logarithmic && value <= 0)) continue;
      extent.lowest = Math.min(extent.lowest, value);
      extent.highest = Math.max(extent.highest, value);
    }
  }
  return extent;
}

export function CurveChart({
  series,
  look,
  logarithmic,
  range,
  lastStep = 0,
  onZoom,
  height,
}: CurveChartProps): ReactElement {
  const [ref, width] = useWidth();
  const { lowest, highest, last } = extentOf(series, logarithmic);
  const chart = (): ReactElement => {
    const x = stepAxis(...(range ?? [0, Math.max(last, lastStep)]));
    const y = valueAxis(lowest, highest, logarithmic);
    const axis = { ...axisStyle, type: 'number', allowDataOverflow: true, interval: 0 } as const;
    return (
      <LineChart
        data={x.domain.map((step) => ({ step }))}
        width={width}
        height={height}
        margin={MARGIN}
        accessibilityLayer={false}
      >
        <CartesianGrid {...gridStyle} syncWithTicks />
        <XAxis
          dataKey="step"
          {...axis}
          {...x}
          height={36}
          label={axisTitle('step')}
          tickFormatter={(step) => formatNumber(step, 4)}
        />
        <YAxis
          {...axis}
          {...y}
          scale={logarithmic ? 'log' : 'linear'}
          width={58}
          axisLine={false}
          tickFormatter={(value) => (look.formatTick ?? look.format)(value).replaceAll(' ', '\u00a0')}
        />
        <Lines series={series} />
        <Pointer series={series} look={look} domain={x.domain} onZoom={onZoom} />
      </LineChart>
    );
  };
  return (
    <div ref={ref} style={{ height }}>
      {lowest > highest ? (
        <Center h="100%">
          <Text size="sm" c="dimmed">
            Nothing measured yet
          </Text>
        </Center>
      ) : (
        width > 0 && chart()
      )}
    </div>
  );
}

const STROKES = {
  main: { strokeWidth: 1.75 },
  seed: { strokeWidth: 1, opacity: 0.35 },
  raw: { strokeWidth: 1, opacity: 0.2 },
};

/** Recharts' own `Line` keeps every point in its store, which is too slow for a screen full of live curves. */
function Lines({ series }: { series: Series[] }): ReactElement | null {
  const [x, y, area] = [useXAxisScale(), useYAxisScale(), usePlotArea()];
  if (!x || !y || !area) return null;
  const place = ([step, value]: Point): string | undefined => {
    const top = value === null ? undefined : y(value);
    return Number.isFinite(top) ? `${x(step)!.toFixed(1)} ${top!.toFixed(1)}` : undefined;
  };
  const { main = [], seed = [], raw = [] } = Object.groupBy(series, ({ kind }) => kind);
  const fromBackToFront = [...raw, ...seed, ...main.toReversed()];
  const box = { x: area.x - 3, y: area.y - 3, width: area.width + 6, height: area.height + 6 };
  return (
    // An inner svg clips what a zoom leaves outside.
    <svg
      {...box}
      viewBox={Object.values(box).join(' ')}
      fill="none"
      strokeLinejoin="round"
      strokeLinecap="round"
    >
      {fromBackToFront.map(({ key, label, color, points, kind }) => {
        const places = points.map(place);
        const line = places.map((at, index) => (at ? (places[index - 1] ? 'L' : 'M') + at : '')).join('');
        return (
          <g key={key} stroke={color} data-series={label} data-kind={kind}>
            <path d={line} {...STROKES[kind]} />
            {kind === 'main' && points.length <= FEW_POINTS && (
              <path d={places.map((at) => (at ? `M${at}h0` : '')).join('')} strokeWidth={5} />
            )}
          </g>
        );
      })}
    </svg>
  );
}
