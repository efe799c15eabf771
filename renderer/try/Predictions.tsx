import { ActionIcon, Group, Pagination, Stack, Table, Tooltip } from '@mantine/core';
import { Microscope } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Link } from 'react-router';
import type { PredictedSentence } from '../../core/prediction/record.ts';
import { Panel } from '../components/Page.tsx';
import { Figure } from '../figures/Figure.tsx';
import { plural } from '../format.ts';
import { SpanText } from '../spans/SpanText.tsx';
import { TypeLabel } from '../theme/type-colors.tsx';

const PAGE_SIZE = 20;

export function Predictions({
  run,
  sentences,
  stale,
}: {
  run: string;
  sentences: PredictedSentence[];
  stale: boolean;
}): ReactElement {
  const [wantedPage, setPage] = useState(1);
  const pages = Math.ceil(sentences.length / PAGE_SIZE);
  const page = Math.min(wantedPage, pages);
  const shown = sentences.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const entitiesOf = (some: PredictedSentence[]) =>
    some.flatMap(({ entities, textStart = 0 }) =>
      entities.map(({ text = '', type, score, charStart = 0, charEnd = 0 }) => ({
        text,
        type,
        score,
        from: textStart + charStart,
        to: textStart + charEnd,
      })),
    );
  const all = entitiesOf(sentences);
  const records = (): string => sentences.map((sentence) => `${JSON.stringify(sentence)}\n`).join('');

  const pagination = (
    <Pagination
      size="sm"
      siblings={0}
      withControls={false}
      hideWithOnePage
      total={pages}
      value={page}
      onChange={setPage}
    />
  );
  return (
    <Stack opacity={stale ? 0.6 : 1}>
      <Figure
        title="Spans"
        description={`${plural(all.length, 'entity', 'entities')} in ${plural(sentences.length, 'sentence')}`}
        actions={pagination}
        files={{ jsonl: records }}
        table={() => [['text', 'type', 'score', 'charStart', 'charEnd'], ...all.map(Object.values)]}
      >
        <Stack>
          {shown.map(({ textStart, text = '', tokens, entities }) => (
            <Group key={textStart} wrap="nowrap" align="flex-start">
              <div style={{ flex: 1, minWidth: 0 }}>
                <SpanText tokens={tokens} predicted={entities} />
              </div>
              <Tooltip label="See what the model computed for this sentence">
                <ActionIcon
                  data-no-export
                  component={Link}
                  to={`/cases/new?${new URLSearchParams({ run, text })}`}
                  aria-label="Open as a case study"
                >
                  <Microscope />
                </ActionIcon>
              </Tooltip>
            </Group>
          ))}
        </Stack>
      </Figure>
      {all.length > 0 && (
        <Panel title="Entities">
          <Table>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>Text</Table.Th>
                <Table.Th>Type</Table.Th>
                <Table.Th ta="right">Characters</Table.Th>
                <Table.Th ta="right">Score</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {entitiesOf(shown).map(({ text, type, score, from, to }) => (
                <Table.Tr key={`${from} ${to} ${type}`}>
                  <Table.Td>
                    <bdi>{text}</bdi>
                  </Table.Td>
                  <Table.Td>
                    <TypeLabel type={type} />
                  </Table.Td>
                  <Table.Td ta="right" c="dimmed">
                    {from}–{to}
                  </Table.Td>
                  <Table.Td ta="right">{score.toFixed(3)}</Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Panel>
      )}
    </Stack>
  );
}
