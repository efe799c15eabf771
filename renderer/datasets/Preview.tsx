import { Badge, Divider, Group, Stack, Table, Text } from '@mantine/core';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import type { CorpusReport } from '../../core/corpus/import.ts';
import type { Problem } from '../../core/corpus/problems.ts';
import { Headlines } from '../components/facts.tsx';
import { formatCount, formatShare } from '../format.ts';
import { SpanText } from '../spans/SpanText.tsx';
import { TypeColors, TypeLabel } from '../theme/type-colors.tsx';

const PROBLEMS_SHOWN = 100;

export function Preview({ report }: { report: CorpusReport }): ReactElement {
  return (
    <TypeColors adding={Object.keys(report.types)}>
      <Stack gap="sm">
        <Headlines
          facts={[
            ['Format', report.format],
            ['Sentences', formatCount(report.sentences)],
            ['Entities', formatCount(report.entities)],
            ['Nested', formatShare(report.nested, report.entities)],
          ]}
        />
        <Group gap="4px 16px" fz="sm">
          {Object.entries(report.types).map(([type, count]) => (
            <Group key={type} gap={6}>
              <TypeLabel type={type} />
              <Text span inherit c="dimmed">
                {formatCount(count)}
              </Text>
            </Group>
          ))}
        </Group>
        <Problems problems={report.problems} />
        <Text size="xs" c="dimmed">
          Check that each bracket covers the right words.
        </Text>
        {[...report.examples.entries()].map(([position, { tokens, entities }]) => (
          <Fragment key={position}>
            <Divider color="var(--line-color)" />
            <SpanText tokens={tokens} gold={entities} />
          </Fragment>
        ))}
      </Stack>
    </TypeColors>
  );
}

export function Problems({ problems }: { problems: Problem[] }): ReactNode {
  if (problems.length === 0) return null;
  return (
    <div style={{ maxHeight: 220, overflowY: 'auto' }}>
      <Table aria-label="Problems" captionSide="bottom">
        <Table.Tbody>
          {[...problems.slice(0, PROBLEMS_SHOWN).entries()].map(
            ([position, { severity, file, record, message }]) => (
              <Table.Tr key={position}>
                <Table.Td w={90} pl={0}>
                  <Badge color={severity === 'error' ? 'red' : 'yellow'}>{severity}</Badge>
                </Table.Td>
                <Table.Td c="dimmed" title={file}>
                  {[file.split(/[\\/]/).at(-1), record].filter(Boolean).join(', ')}
                </Table.Td>
                <Table.Td style={{ overflowWrap: 'anywhere' }}>{message}</Table.Td>
              </Table.Tr>
            ),
          )}
        </Table.Tbody>
        {problems.length > PROBLEMS_SHOWN && (
          <Table.Caption>These are the first {PROBLEMS_SHOWN}.</Table.Caption>
        )}
      </Table>
    </div>
  );
}
