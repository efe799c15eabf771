import { Button, Group, Select, Stack, Text, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { Import } from '../../../core/store/imports.ts';
import type { ScoredSplit } from '../../../core/store/predictions.ts';
import { api } from '../../api/client.ts';
import { useJob } from '../../api/jobs.ts';
import { PathInput } from '../../components/PathInput.tsx';
import { JobProgress } from '../../components/progress.tsx';
import { DatasetSelect } from '../../datasets/DatasetSelect.tsx';

export function ImportForm({ onDone }: { onDone: (imported: Import) => void }): ReactElement {
  const job = useJob('import predictions');
  const [path, setPath] = useState('');
  const [name, setName] = useState('');
  const [dataset, setDataset] = useState<string | null>(null);
  const [split, setSplit] = useState<ScoredSplit>('test');
  const fileName = path.split(/[\\/]/).at(-1)!;
  const start = (): void =>
    job.start(
      () => api.analysis.import({ path, name: name.trim() || fileName, dataset: dataset!, split }),
      onDone,
    );
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        The file holds the split’s sentences, in order and with the same tokens, in any corpus format. Native
        records may give each entity a score.
      </Text>
      <PathInput label="Predictions" value={path} onChange={setPath} />
      <Group grow align="flex-start">
        <DatasetSelect label="Dataset" value={dataset} onChange={setDataset} />
        <Select
          label="Split"
          data={['test', 'dev']}
          value={split}
          onChange={(chosen) => setSplit(chosen as ScoredSplit)}
        />
      </Group>
      <TextInput
        label="Name of the system"
        placeholder={fileName}
        maxLength={200}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <JobProgress job={job} />
      <Button ml="auto" disabled={!path || !dataset} loading={job.running} onClick={start}>
        Import
      </Button>
    </Stack>
  );
}
