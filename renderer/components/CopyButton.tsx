import { Button, type ButtonProps } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy } from 'lucide-react';
import type { ReactElement } from 'react';

export function CopyButton({
  text,
  children,
  ...button
}: { text: () => string } & ButtonProps): ReactElement {
  const { copy, copied } = useClipboard();
  const Icon = copied ? Check : Copy;
  return (
    <Button variant="default" leftSection={<Icon size={14} />} onClick={() => copy(text())} {...button}>
      {children}
    </Button>
  );
}
