import { ActionIcon, Tooltip } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactElement } from 'react';
import { toCsv } from '../../core/evaluation/formats.ts';
import { saveFile } from '../api/files.ts';
import type { Cell } from '../figures/Figure.tsx';

/** Saves a table. `rows` gives its headers first. */
export function CsvButton({ name, rows }: { name: string; rows: () => Cell[][] }): ReactElement {
  const { mutate: save } = useMutation({ mutationFn: () => saveFile(`${name}.csv`, toCsv(rows())) });
  return (
    <Tooltip label="Save as CSV">
      <ActionIcon aria-label={`Save ${name} as CSV`} onClick={() => save()}>
        <Download />
      </ActionIcon>
    </Tooltip>
  );
}
