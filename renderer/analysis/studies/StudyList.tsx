import { Anchor, Button, Table, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { FlaskConical, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import { orpc, type Outputs } from '../../api/client.ts';
import { Page, Panel } from '../../components/Page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { formatDate } from '../../format.ts';
import { SlotProgress } from './Slots.tsx';
import classes from './tables.module.css';

function StudyTable({ studies }: { studies: Outputs['studies']['list'] }): ReactElement {
  return (
    <Panel p={0}>
      <Table horizontalSpacing="md" verticalSpacing="sm" className={classes.table}>
        <Table.Thead>
          <Table.Tr>
            {['Study', 'Dataset', 'Seeds', 'Runs', 'Started'].map((title) => (
              <Table.Th key={title}>{title}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {studies.map(({ id, name, variants, dataset, seeds, slots, createdAt }) => (
            <Table.Tr key={id}>
              <Table.Td maw={0} w="100%">
                <Anchor component={Link} to={`/studies/${id}`} size="sm" fw={600} display="block" truncate>
                  {name}
                </Anchor>
                <Text size="xs" c="dimmed" truncate>
                  {variants.join(' · ')}
                </Text>
              </Table.Td>
              <Table.Td>{dataset.name}</Table.Td>
              <Table.Td>{seeds.length}</Table.Td>
              <Table.Td>
                <SlotProgress slots={slots} />
              </Table.Td>
              <Table.Td c="dimmed">{formatDate(createdAt)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}

export function StudyList(): ReactElement {
  const studies = useQuery(orpc.studies.list.queryOptions());
  return (
    <Page
      title="Studies"
      actions={
        <Button component={Link} to="/studies/new" leftSection={<Plus />}>
          New study
        </Button>
      }
    >
      <Loaded query={studies}>
        {(found) =>
          found.length > 0 ? (
            <StudyTable studies={found} />
          ) : (
            <Empty
              icon={FlaskConical}
              title="Find out whether a gain is real"
              description="A study trains each variant with several seeds, and tests the differences. The sample ablation needs no download and takes a few minutes."
            >
              <Button component={Link} to="/studies/new?from=sample-ablation" variant="default">
                Set up the sample ablation
              </Button>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
