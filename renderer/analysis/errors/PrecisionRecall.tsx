import { Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { CurvePoint } from '../../../core/evaluation/breakdown.ts';
import { ERROR_KINDS } from '../../../core/evaluation/words.ts';
import { formatScore } from '../../../core/format.ts';
import { Panel } from '../../components/Page.tsx';
import { axisStyle, axisTitle, gridStyle, tooltipStyle } from '../../figures/chart-style.ts';
import { Figure } from '../../figures/Figure.tsx';
import { seriesColor } from '../../theme/palette.ts';
import { useFilter } from './use-filter.ts';

const TITLE = 'Precision and recall';
const tickFormatter = (fraction: number): string => String(Number(formatScore(fraction)));

export function PrecisionRecall({ curve }: { curve: CurvePoint[] }): ReactElement {
  const { open } = useFilter();
  if (curve.length === 0) {
    return (
      <Panel title={TITLE}>
        <Text size="sm" c="dimmed">
          The curve needs predictions that have scores.
        </Text>
      </Panel>
    );
  }
  return (
    <Figure
      title={TITLE}
      description="As the least confident predictions are dropped. A point opens the errors that remain."
      table={() => [
        ['threshold', 'precision', 'recall', 'f1'],
        ...curve.map(({ threshold, precision, recall, f1 }) => [
          threshold,
          100 * precision,
          100 * recall,
          100 * f1,
        ]),
      ]}
    >
      <LineChart
        responsive
        width="100%"
        height={220}
        data={curve}
        margin={{ top: 8, right: 12 }}
        style={{ cursor: 'pointer' }}
        onClick={({ activeTooltipIndex }) => {
          const point = curve[Number(activeTooltipIndex ?? -1)];
          if (point) open({ kinds: ERROR_KINDS, minScore: point.threshold });
        }}
      >
        <CartesianGrid {...gridStyle} />
        <XAxis
          {...axisStyle}
          type="number"
          dataKey="recall"
          domain={[0, 1]}
          height={38}
          label={axisTitle('Recall (%)')}
          tickFormatter={tickFormatter}
        />
        <YAxis
          {...axisStyle}
          domain={[(lowest: number) => Math.min(0.8, Math.floor(lowest * 5) / 5), 1]}
          width={48}
          tickFormatter={tickFormatter}
          label={{
            ...axisStyle.tick,
            value: 'Precision (%)',
            angle: -90,
            position: 'insideLeft',
            textAnchor: 'middle',
          }}
        />
        <Tooltip
          {...tooltipStyle}
          labelFormatter={(_, [entry]) => entry && `Score ≥ ${entry.payload.threshold.toFixed(3)}`}
          formatter={(_, __, { payload }) => [
            `P ${formatScore(payload.precision)} · R ${formatScore(payload.recall)} · F1 ${formatScore(payload.f1)}`,
          ]}
        />
        <Line
          dataKey="precision"
          stroke={seriesColor(0)}
          strokeWidth={2}
          dot={curve.length === 1}
          isAnimationActive={false}
        />
      </LineChart>
    </Figure>
  );
}
