import { Progress, Table } from '@mantine/core';
import { Hourglass } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Score, Scores } from '../../core/evaluation/scores.ts';
import { formatScore } from '../../core/format.ts';
import type { Run } from '../../core/runs/run.ts';
import { Panel, PanelGrid } from '../components/Page.tsx';
import { Empty } from '../components/states.tsx';
import { formatCount } from '../format.ts';
import { TypeLabel, useTypeColor } from '../theme/type-colors.tsx';

export function RunScores({ run: { dev, test, bestStep, plan } }: { run: Run }): ReactElement {
  if (!dev) {
    return (
      <Panel>
        <Empty
          icon={Hourglass}
          title="No scores yet"
          description="They come at the end of the first epoch."
        />
      </Panel>
    );
  }
  const describe = (split: 'dev' | 'test'): string => {
    const ceiling = plan?.recallCeiling[split];
    const scoring = `Exact span and type, at step ${formatCount(bestStep ?? 0)}.`;
    return ceiling === undefined ? scoring : `${scoring} Recall can reach ${formatScore(ceiling)}.`;
  };
  return (
    <PanelGrid minWidth={460}>
      <ScoreTable title="Dev" description={describe('dev')} scores={dev} />
      {test && <ScoreTable title="Test" description={describe('test')} scores={test} />}
    </PanelGrid>
  );
}

function figures({ precision, recall, f1, tp, fn }: Score): ReactElement[] {
  const cells = {
    support: formatCount(tp + fn),
    precision: formatScore(precision),
    recall: formatScore(recall),
    f1: formatScore(f1),
  };
  return Object.entries(cells).map(([name, text]) => (
    <Table.Td key={name} ta="right">
      {text}
    </Table.Td>
  ));
}

function ScoreTable({
  title,
  description,
  scores,
}: {
  title: string;
  description: string;
  scores: Scores;
}): ReactElement {
  const typeColor = useTypeColor();
  return (
    <Panel title={title} description={description}>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Type</Table.Th>
            {['Support', 'Precision', 'Recall', 'F1'].map((heading) => (
              <Table.Th key={heading} ta="right">
                {heading}
              </Table.Th>
            ))}
            <Table.Td w="20%" />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {Object.entries(scores.types).map(([type, score]) => (
            <Table.Tr key={type}>
              <Table.Td>
                <TypeLabel type={type} />
              </Table.Td>
              {figures(score)}
              <Table.Td>
                <Progress aria-hidden value={100 * score.f1} color={typeColor(type)} />
              </Table.Td>
            </Table.Tr>
          ))}
          <Table.Tr fw={600}>
            <Table.Td>All (micro)</Table.Td>
            {figures(scores)}
          </Table.Tr>
        </Table.Tbody>
      </Table>
    </Panel>
  );
}
