import { Anchor, Button, Group, Table, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import { orpc, type Outputs } from '../api/client.ts';
import { Page, Panel } from '../components/Page.tsx';
import { Loaded } from '../components/states.tsx';
import { formatCount, formatShare, NONE } from '../format.ts';
import { TypeLabel } from '../theme/type-colors.tsx';
import { datasetAddress } from './address.ts';
import { Catalogue } from './Catalogue.tsx';
import { DropZone } from './DropZone.tsx';

const TYPES_SHOWN = 7;

export function DatasetsScreen(): ReactElement {
  const datasets = useQuery(orpc.datasets.list.queryOptions());
  return (
    <Page
      title="Datasets"
      actions={
        <Button component={Link} to="/datasets/import" variant="default" leftSection={<Plus />}>
          Import
        </Button>
      }
    >
      <DropZone />
      <Loaded query={datasets}>{(rows) => rows.length > 0 && <DatasetTable datasets={rows} />}</Loaded>
      <Catalogue />
    </Page>
  );
}

function DatasetTable({ datasets }: { datasets: Outputs['datasets']['list'] }): ReactElement {
  return (
    <Panel
      title="In this workspace"
      description="Sentences in each split. Entities and nesting are those of train."
    >
      <Table verticalSpacing={8}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Name</Table.Th>
            {['Train', 'Dev', 'Test', 'Entities', 'Nested'].map((heading) => (
              <Table.Th key={heading} ta="right" w={80}>
                {heading}
              </Table.Th>
            ))}
            <Table.Th pl="xl">Types</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {datasets.map(({ name, sizes, entities, nested, types }) => (
            <Table.Tr key={name}>
              <Table.Td miw={140}>
                <Anchor component={Link} to={datasetAddress(name)} size="sm" fw={500}>
                  {name}
                </Anchor>
              </Table.Td>
              <Table.Td ta="right">{formatCount(sizes.train)}</Table.Td>
              <Table.Td ta="right">{formatCount(sizes.dev)}</Table.Td>
              <Table.Td ta="right">{sizes.test ? formatCount(sizes.test) : NONE}</Table.Td>
              <Table.Td ta="right">{formatCount(entities)}</Table.Td>
              <Table.Td ta="right">{formatShare(nested, entities)}</Table.Td>
              <Table.Td pl="xl">
                <Group gap="2px 12px" fz="xs">
                  {types.slice(0, TYPES_SHOWN).map((type) => (
                    <TypeLabel key={type} type={type} />
                  ))}
                  {types.length > TYPES_SHOWN && (
                    <Text size="xs" c="dimmed">
                      and {types.length - TYPES_SHOWN} more
                    </Text>
                  )}
                </Group>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}
