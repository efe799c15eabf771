import { Textarea } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { stringify } from 'yaml';
import { isMapping } from '../../core/config/describe.ts';
import { parseSettings } from '../../core/config/validate.ts';
import { messageOf } from '../../core/errors.ts';
import { Panel } from '../components/Page.tsx';

interface YamlEditorProps {
  initial: object;
  error?: string;
  /** Text that cannot be read gives an error in place of settings. */
  onChange: (change: { settings: object } | { error: string }) => void;
}

export function YamlEditor({ initial, error, onChange }: YamlEditorProps): ReactElement {
  const [text, setText] = useState(() => stringify(initial));
  function edit(edited: string): void {
    setText(edited);
    try {
      const settings = parseSettings(edited, 'The text');
      onChange(
        isMapping(settings) ? { settings } : { error: 'A config is a section of `key: value` lines.' },
      );
    } catch (thrown) {
      onChange({ error: messageOf(thrown) });
    }
  }
  return (
    <Panel>
      <Textarea
        aria-label="Config as YAML"
        spellCheck={false}
        rows={text.split('\n').length + 1}
        wrap="off"
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)', color: 'inherit' } }}
        error={error !== undefined}
        value={text}
        onChange={({ target }) => edit(target.value)}
      />
    </Panel>
  );
}
