import { TextInput, type TextInputProps } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';

interface SearchInputProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** A screen's search box, which `/` and Ctrl+F lead to. */
export function SearchInput({ label, value, onChange, ...look }: SearchInputProps): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  // The value comes back through the address a moment later, which would move the caret while typing.
  const [typed, setTyped] = useState<string>();
  const focus = (): void => input.current!.select();
  useHotkeys([
    ['/', focus],
    ['mod+F', focus],
  ]);
  return (
    <TextInput
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search />}
      w={260}
      {...look}
      value={typed ?? value}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(target.value);
      }}
    />
  );
}
