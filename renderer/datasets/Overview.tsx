import { Stack } from '@mantine/core';
import type { ReactElement } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { DatasetSummary } from '../../core/corpus/dataset.ts';
import type { Statistics } from '../../core/corpus/statistics.ts';
import { type Fact, Facts, Headlines, Warnings } from '../components/facts.tsx';
import { Panel, PanelGrid } from '../components/Page.tsx';
import { valueAxis } from '../figures/axes.ts';
import { axisStyle, axisTitle, gridStyle, tooltipStyle } from '../figures/chart-style.ts';
import { Figure } from '../figures/Figure.tsx';
import { formatCount, formatNumber, formatShare, plural } from '../format.ts';
import { useTypeColor } from '../theme/type-colors.tsx';
import { type Bin, binsOf } from './bins.ts';
import { Problems } from './Preview.tsx';

export function Overview({
  dataset,
  statistics,
}: {
  dataset: DatasetSummary;
  statistics: Statistics;
}): ReactElement {
  const typeColor = useTypeColor();
  const { origin, problems } = dataset;
  const { entities, nested, crossing, discontinuous, severalTypes, documents } = statistics;
  const types = Object.entries(statistics.types)
    .toSorted(([, a], [, b]) => b - a)
    .map(([label, count]) => ({ label, count, fill: typeColor(label) }));
  return (
    <Stack>
      <Headlines
        facts={[
          [
            'Sentences',
            formatCount(statistics.sentences),
            documents > 0 && `in ${plural(documents, 'document')}`,
          ],
          [
            'Tokens',
            formatCount(statistics.tokens),
            `at most ${formatCount(statistics.longestSentence)} a sentence`,
          ],
          ['Entities', formatCount(entities), `of ${plural(types.length, 'type')}`],
          ['Nested', formatShare(nested, entities), plural(nested, 'entity', 'entities')],
          ['Crossing pairs', formatCount(crossing), `${formatCount(discontinuous)} discontinuous`],
          ['Several types', formatCount(severalTypes), 'on one span'],
        ]}
      />
      <Warnings messages={dataset.warnings} />
      <PanelGrid minWidth={340} maxColumns={2}>
        <Counts title="Entity types" axis="type" unit="entities" bins={types} />
        <Counts
          title="Nesting depth"
          axis="depth (1 is outermost)"
          unit="entities"
          bins={binsOf(statistics.depths)}
        />
        <Counts
          title="Sentence lengths"
          axis="tokens"
          unit="sentences"
          bins={binsOf(statistics.sentenceLengths)}
        />
        <Counts
          title="Entity lengths"
          axis="tokens"
          unit="entities"
          bins={binsOf(statistics.entityLengths)}
        />
      </PanelGrid>
      <Panel title="Origin">
        <Facts
          facts={[
            ...Object.entries(Object.groupBy(origin.sources, ({ split }) => split)).map(
              ([split, sources]): Fact => [
                `Source of ${split}`,
                sources.map(({ location, format }) => `${location} (${format})`).join('\n'),
              ],
            ),
            ['Splits', origin.notes.join(' ')],
            ['Dependency trees', statistics.trees > 0 && `in ${plural(statistics.trees, 'sentence')}`],
            ['Credit', origin.credit],
            ['Licence', origin.licence],
            ['Fingerprint', dataset.fingerprint],
          ]}
        />
      </Panel>
      {problems.length > 0 && (
        <Panel title="Noticed while importing">
          <Problems problems={problems} />
        </Panel>
      )}
    </Stack>
  );
}

function Counts({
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
  // Names are all shown, aslant where they are many. Of numbers, a few are enough.
  const isNamed = axis === 'type';
  const labels = isNamed
    ? { interval: 0, ...(bins.length > 6 && { angle: -35, textAnchor: 'end' as const, height: 64 }) }
    : { interval: Math.floor(bins.length / 8), label: axisTitle(axis) };
  return (
    <Figure title={title} table={() => [[axis, unit], ...bins.map(({ label, count }) => [label, count])]}>
      <BarChart responsive height={190} data={bins} barCategoryGap="8%" title={title}>
        <CartesianGrid {...gridStyle} />
        <XAxis {...axisStyle} dataKey="label" height={36} {...labels} />
        <YAxis
          {...axisStyle}
          axisLine={false}
          width={44}
          interval={0}
          {...valueAxis(0, Math.max(5, ...bins.map(({ count }) => count)), false)}
          tickFormatter={(count) => formatNumber(count)}
        />
        <Tooltip {...tooltipStyle} formatter={(count) => [`${formatCount(Number(count))} ${unit}`]} />
        <Bar
          dataKey="count"
          fill="var(--mantine-color-indigo-4)"
          radius={[2, 2, 0, 0]}
          maxBarSize={56}
          isAnimationActive={false}
        />
      </BarChart>
    </Figure>
  );
}
