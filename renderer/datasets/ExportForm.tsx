import { Select } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { type ReactElement, useState } from 'react';
import { EXPORT_FORMATS, type ExportRequest } from '../../core/corpus/options.ts';
import { api } from '../api/client.ts';
import { DialogForm } from '../components/DialogForm.tsx';
import { PathInput } from '../components/PathInput.tsx';

export function ExportForm({ name }: { name: string }): ReactElement {
  const [folder, setFolder] = useState('');
  const [format, setFormat] = useState<ExportRequest['format']>('native');
  async function submit(): Promise<string> {
    const { losses } = await api.datasets.export({ name, folder, format });
    if (losses.length > 0) {
      notifications.show({
        color: 'yellow',
        title: 'What this format cannot hold',
        message: losses.join(' '),
        autoClose: false,
      });
    }
    return `Wrote ${folder}.`;
  }
  return (
    <DialogForm action="Export" submit={submit}>
      <Select label="Format" data={EXPORT_FORMATS} value={format} onChange={(chosen) => setFormat(chosen!)} />
      <PathInput
        label="Folder"
        description="A new or empty one."
        required
        accepts="folder"
        value={folder}
        onChange={setFolder}
      />
    </DialogForm>
  );
}
