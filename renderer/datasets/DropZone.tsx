import { Button, Group, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { FileUp } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useMatch, useNavigate } from 'react-router';
import { useFilePaths } from '../components/use-file-paths.ts';
import classes from './datasets.module.css';
import { assignSplits, EMPTY_DRAFT, useImportDraft } from './import-draft.ts';

const IMPORT = '/datasets/import';

/** Takes corpus files to the import screen. */
export function DropZone(): ReactElement {
  const navigate = useNavigate();
  const isImporting = useMatch(IMPORT) !== null;
  const [dragging, setDragging] = useState(false);
  function addToDraft(chosen: string[]): void {
    const draft = isImporting ? useImportDraft.getState() : EMPTY_DRAFT;
    const { paths, leftOver } = assignSplits(draft.paths, chosen);
    useImportDraft.setState({ ...draft, paths });
    if (leftOver.length > 0) {
      const message = `A split is one file or one folder, so these were left out: ${leftOver.join(', ')}`;
      notifications.show({ color: 'yellow', message, autoClose: false });
    }
    if (!isImporting) void navigate(IMPORT);
  }
  const { choose, take, isPending } = useFilePaths(addToDraft, { multiple: true });
  return (
    <Group
      className={classes.dropZone}
      mod={{ dragging }}
      onDragOver={(event) => {
        event.preventDefault();
        setDragging(true);
      }}
      onDragLeave={() => setDragging(false)}
      onDrop={(event) => {
        event.preventDefault();
        setDragging(false);
        take(event.dataTransfer.files);
      }}
    >
      <FileUp size={28} strokeWidth={1.5} color="var(--mantine-color-dimmed)" />
      <div style={{ flex: 1 }}>
        <Text fw={500}>Drop your train, dev and test files here</Text>
        <Text size="xs" c="dimmed">
          JSON, BIO and other columns, brat, ACE, GENIA XML and more. The format is recognised.
        </Text>
      </div>
      <Button variant="default" loading={isPending} onClick={choose}>
        Choose files
      </Button>
    </Group>
  );
}
