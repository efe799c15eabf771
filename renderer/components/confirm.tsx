import { Text } from '@mantine/core';
import { modals } from '@mantine/modals';

/** Asks before something that cannot be undone. `action` labels the button, such as "Delete". */
export function confirmLoss(options: {
  title: string;
  message: string;
  action: string;
  onConfirm: () => void;
}): void {
  modals.openConfirmModal({
    title: options.title,
    children: <Text size="sm">{options.message}</Text>,
    labels: { confirm: options.action, cancel: 'Keep' },
    confirmProps: { color: 'red' },
    onConfirm: options.onConfirm,
  });
}
