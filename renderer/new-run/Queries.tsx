import { Stack, Text, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { modelSchema, type ScanConfig } from '../../core/config/schema.ts';
import type { SettingValue } from '../../core/config/settings.ts';
import { withQueries } from '../../core/models/task.ts';
import { Panel } from '../components/Page.tsx';
import { TypeColors, TypeLabel } from '../theme/type-colors.tsx';

const PREFIX = 'model.queries.';

interface QueriesProps {
  types?: string[];
  settings: Record<string, SettingValue>;
  errorAt: (path: string) => string | undefined;
  onChange: (path: string, query?: string) => void;
}

export function Queries({ types = [], settings, errorAt, onChange }: QueriesProps): ReactElement {
  const written = Object.keys(settings).flatMap((path) =>
    path.startsWith(PREFIX) ? path.slice(PREFIX.length) : [],
  );
  const all = [...new Set([...types, ...written])];
  const task = { types: all, maxSpanWidth: 1, decoding: 'nested' } as const;
  const defaults = withQueries(modelSchema.parse({ type: 'scan' }) as ScanConfig, task).queries;
  return (
    <Panel
      title="Queries"
      description="The model reads each sentence once with each type's query. They are saved with the run."
    >
      <TypeColors adding={all}>
        <Stack gap="xs">
          {all.map((type) => (
            <TextInput
              key={type}
              label={<TypeLabel type={type} />}
              description={
                types.length > 0 &&
                !types.includes(type) &&
                'This dataset has no such type, so the query is not used.'
              }
              placeholder={defaults[type]}
              error={errorAt(PREFIX + type)}
              value={String(settings[PREFIX + type] ?? '')}
              onChange={({ target }) => onChange(PREFIX + type, target.value || undefined)}
            />
          ))}
          {all.length === 0 && (
            <Text size="sm" c="dimmed">
              The types show here once the dataset is in this workspace.
            </Text>
          )}
        </Stack>
      </TypeColors>
    </Panel>
  );
}
