import { ActionIcon, Group, Menu } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { toCsv } from '../../core/evaluation/formats.ts';
import { saveFile } from '../api/files.ts';
import { Panel, type PanelProps } from '../components/Page.tsx';
import { toPng, toSvg } from './export.ts';

export interface LegendEntry {
  label: string;
  color: string;
  mark?: 'square' | 'dot' | 'line';
}

export type Cell = string | number | null;

interface FigureProps extends PanelProps {
  title: string;
  legend?: LegendEntry[];
  /** The figure's numbers, headers first. Without them it offers no CSV. */
  table?: () => Cell[][] | Promise<Cell[][]>;
  /** Other files that it offers, by their extension. */
  files?: Record<string, () => string>;
}

/**
 * A panel whose content exports as SVG, PNG and CSV. Every `svg`, `canvas` and piece of text inside is exported where it
 * stands, in the light theme, except within an element marked `data-no-export`.
 */
export function Figure({
  title,
  legend,
  table,
  files,
  actions,
  children,
  ...panel
}: FigureProps): ReactElement {
  const content = useRef<HTMLDivElement>(null);
  const makers: Record<string, () => string | Promise<Blob | string>> = {
    svg: () => toSvg(content.current!),
    png: () => toPng(content.current!),
    ...(table && { csv: async () => toCsv(await table()) }),
    ...files,
  };
  const { mutate: save } = useMutation({
    mutationFn: async (format: string) => saveFile(`${title}.${format}`, await makers[format]!()),
  });
  const menu = (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={`Export ${title}`}>
          <Download />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.keys(makers).map((format) => (
          <Menu.Item key={format} onClick={() => save(format)}>
            Save as {format.toUpperCase()}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
  return (
    <Panel
      title={title}
      actions={
        <>
          {actions}
          {menu}
        </>
      }
      pt="sm"
      {...panel}
    >
      <div ref={content}>
        {children}
        {legend && <Legend entries={legend} />}
      </div>
    </Panel>
  );
}

function Legend({ entries }: { entries: LegendEntry[] }): ReactElement {
  return (
    <Group justify="center" gap="2px 16px" mt={6} fz="xs">
      {entries.map(({ label, color, mark = 'square' }) => (
        <Group key={label + color} gap={6} wrap="nowrap">
          <svg width={mark === 'line' ? 16 : 10} height={10} aria-hidden style={{ flex: 'none' }}>
            {mark === 'line' ? (
              <path d="M0 5H16" stroke={color} strokeWidth={2} />
            ) : (
              <rect width={10} height={10} rx={mark === 'dot' ? 5 : 2} fill={color} />
            )}
          </svg>
          {label}
        </Group>
      ))}
    </Group>
  );
}
