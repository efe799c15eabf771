import { Button, Group, Stack } from '@mantine/core';
import { modals } from '@mantine/modals';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { Failure } from './states.tsx';

interface DialogFormProps {
  action: string;
  color?: string;
  disabled?: boolean;
  /** It may return news for the user. */
  submit: () => Promise<string | void>;
  children: ReactNode;
}

/** The content of a dialog from `modals.open`. It closes once `submit` has succeeded, and otherwise shows why not. */
export function DialogForm({ action, color, disabled, submit, children }: DialogFormProps): ReactElement {
  const { mutate, error, isPending } = useMutation({
    mutationFn: submit,
    meta: { showsOwnError: true },
    onSuccess(message) {
      modals.closeAll();
      if (message) notifications.show({ color: 'teal', message, autoClose: 10_000 });
    },
  });
  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        mutate();
      }}
    >
      {children}
      {error && <Failure error={error} />}
      <Group justify="flex-end">
        <Button type="submit" color={color} disabled={disabled} loading={isPending}>
          {action}
        </Button>
      </Group>
    </Stack>
  );
}
