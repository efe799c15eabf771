import { Button, Stack, Textarea, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { SavedCase } from '../../../core/store/cases.ts';

type Description = Pick<SavedCase, 'title' | 'note'>;

export function CaseForm({
  initial,
  pending,
  onSave,
}: {
  initial: Description;
  pending: boolean;
  onSave: (description: Description) => void;
}): ReactElement {
  const [title, setTitle] = useState(initial.title);
  const [note, setNote] = useState(initial.note);
  return (
    <form action={() => onSave({ title, note })}>
      <Stack gap="sm">
        <TextInput
          label="Title"
          maxLength={200}
          value={title}
          onChange={(event) => setTitle(event.target.value)}
        />
        <Textarea
          label="Note"
          placeholder="What does this case show?"
          autosize
          minRows={3}
          maxRows={12}
          data-autofocus
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
        <Button type="submit" ml="auto" disabled={!title.trim()} loading={pending}>
          Save
        </Button>
      </Stack>
    </form>
  );
}
