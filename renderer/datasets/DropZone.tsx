import { Button, FileButton, Group, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { FileUp } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useMatch, useNavigate } from 'react-router';
import { desktop } from '../api/desktop.ts';
import { hostPaths } from '../api/files.ts';
import classes from './datasets.module.css';
import { assignSplits, EMPTY_DRAFT, useImportDraft } from './import-draft.ts';

const IMPORT = '/datasets/import';

/** Takes corpus files to the import screen. */
export function DropZone(): ReactElement {
  const navigate = useNavigate();
  const isImporting = useMatch(IMPORT) !== null;
  const [dragging, setDragging] = useState(false);
  const { mutate: take, isPending } = useMutation({
    mutationFn: (find: () => Promise<string[]>) => find(),
    onSuccess(chosen) {
      if (chosen.length === 0) return;
      const draft = isImporting ? useImportDraft.getState() : EMPTY_DRAFT;
      const { paths, leftOver } = assignSplits(draft.paths, chosen);
      useImportDraft.setState({ ...draft, paths });
      if (leftOver.length > 0) {
        const message = `A split is one file or one folder, so these were left out: ${leftOver.join(', ')}`;
        notifications.show({ color: 'yellow', message, autoClose: false });
      }
      if (!isImporting) void navigate(IMPORT);
    },
  });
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
        const files = [...event.dataTransfer.files];
        take(() => hostPaths(files));
      }}
    >
      <FileUp size={28} strokeWidth={1.5} color="var(--mantine-color-dimmed)" />
      <div style={{ flex: 1 }}>
        <Text fw={500}>Drop your train, dev and test files here</Text>
        <Text size="xs" c="dimmed">
          JSON, BIO and other columns, brat, ACE, GENIA XML and more. The format is recognised.
        </Text>
      </div>
      <FileButton multiple onChange={(files) => take(() => hostPaths(files))}>
        {({ onClick }) => (
          <Button
            variant="default"
            loading={isPending}
            onClick={desktop ? () => take(() => desktop!.choosePaths('files')) : onClick}
          >
            Choose files
          </Button>
        )}
      </FileButton>
    </Group>
  );
}
