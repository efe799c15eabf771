import { Select, type SelectProps } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { orpc } from '../api/client.ts';

interface DatasetSelectProps extends Omit<SelectProps, 'data' | 'value' | 'onChange'> {
  value: string | null;
  onChange: (name: string) => void;
}

/** Any dataset that a config can name. */
export function DatasetSelect({ value, onChange, ...select }: DatasetSelectProps): ReactElement {
  const here = useQuery(orpc.datasets.list.queryOptions()).data?.map(({ name }) => name) ?? [];
  const catalogue = useQuery(orpc.datasets.catalogue.queryOptions()).data ?? [];

  const downloads = catalogue
    .filter((entry) => !entry.licensed && !here.includes(entry.name))
    .map(({ name }) => name);
  const missing = value && !here.includes(value) && !downloads.includes(value) ? [value] : [];
  const data = [
    { group: 'In this workspace', items: here },
    { group: 'Downloaded when needed', items: downloads },
    { group: 'Not imported yet', items: missing },
  ];
  return <Select {...select} data={data} value={value} onChange={(name) => onChange(name!)} />;
}
