import { ActionIcon, FileButton, Group, TextInput, type TextInputProps, Tooltip } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { FileUp, FolderOpen, type LucideIcon } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { desktop } from '../api/desktop.ts';
import { hostPaths } from '../api/files.ts';

interface PathInputProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  label: string;
  value: string;
  /** Called once a path is chosen, dropped, or typed to its end. */
  onChange: (path: string) => void;
  accepts?: 'file' | 'folder' | 'either';
}

/** A path on the host, which the user types, drops or chooses. In a browser, a chosen file is sent to the host first. */
export function PathInput({ value, onChange, accepts = 'either', ...input }: PathInputProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const { mutate: take, isPending } = useMutation({
    mutationFn: (find: () => Promise<string[]>) => find(),
    onSuccess: ([path]) => path && onChange(path),
  });
  const commit = (): void => {
    // File managers put quotes around a path that they copy.
    if (typed !== undefined) onChange(typed.trim().replace(/^(["'])(.*)\1$/, '$2'));
    setTyped(undefined);
  };
  const button = (Icon: LucideIcon, what: string, onClick: () => void): ReactElement => (
    <Tooltip label={`Choose a ${what}`}>
      <ActionIcon aria-label={`${input.label}: choose a ${what}`} loading={isPending} onClick={onClick}>
        <Icon />
      </ActionIcon>
    </Tooltip>
  );
  const buttons = (
    <Group gap={0} wrap="nowrap" ml="auto" mr={4}>
      {accepts !== 'folder' && (
        <FileButton onChange={(file) => file && take(() => hostPaths([file]))}>
          {({ onClick }) =>
            button(FileUp, 'file', desktop ? () => take(() => desktop!.choosePaths('files')) : onClick)
          }
        </FileButton>
      )}
      {accepts !== 'file' &&
        desktop &&
        button(FolderOpen, 'folder', () => take(() => desktop!.choosePaths('folder')))}
    </Group>
  );
  return (
    <TextInput
      placeholder={desktop ? 'Drop, choose or type a path' : 'Drop, choose, or type a path on the server'}
      {...input}
      // The end of a path tells most, so that is what a narrow field shows.
      ref={(element) => {
        if (typed === undefined) element?.scrollTo(element.scrollWidth, 0);
      }}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || typed === undefined) return;
        event.preventDefault();
        commit();
      }}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        const files = [...event.dataTransfer.files];
        if (files.length === 0) return;
        event.preventDefault();
        event.stopPropagation();
        take(() => hostPaths(files.slice(0, 1)));
      }}
      rightSection={buttons}
      rightSectionWidth={accepts === 'either' && desktop ? 64 : 36}
    />
  );
}
