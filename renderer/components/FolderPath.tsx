import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { desktop } from '../api/desktop.ts';

/** A path on the host. On the desktop, it opens the file manager there. */
export function FolderPath({ path }: { path: string }): ReactNode {
  if (!desktop) return path;
  return (
    <Anchor
      component="button"
      inherit
      ta="left"
      title="Show in the file manager"
      onClick={() => desktop!.showInFolder(path)}
    >
      {path}
    </Anchor>
  );
}
