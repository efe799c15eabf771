import { ActionIcon, Button, Group, Select, type SelectProps, Stack, Text, TextInput } from '@mantine/core';
import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { alternatives, keysOf, shapeOf } from '../../../core/config/describe.ts';
import { type Config, configSchema } from '../../../core/config/schema.ts';
import { flatten } from '../../../core/config/settings.ts';
import type { Change } from './draft.ts';

export interface Setting {
  help?: string;
  /** All the values that it takes, where they can be listed. */
  choices?: string[];
  /** The base's value. */
  current: string;
}

/** The study itself decides these. */
const FIXED = /^(name|seed|dataset|model\.type)(\.|$)/;

export function settingsOf(base: Config): Map<string, Setting> {
  const current = flatten(base);
  const settings = [...keysOf(shapeOf(configSchema), base)]
    .filter(
      ([path, shape]) => !FIXED.test(path) && !alternatives(shape).some(({ type }) => type === 'object'),
    )
    .map(([path, { description, enum: listed, type }]): [string, Setting] => {
      const choices = type === 'boolean' ? ['true', 'false'] : listed?.map(String);
      return [path, { help: description, choices, current: String(current[path]) }];
    });
  return new Map(settings);
}

export function SettingSelect({
  settings,
  ...select
}: SelectProps & { settings: Map<string, Setting> }): ReactElement {
  return (
    <Select
      searchable
      placeholder="Choose a setting"
      nothingFoundMessage="No such setting"
      data={[...settings.keys()]}
      maxDropdownHeight={300}
      comboboxProps={{ width: 380, position: 'bottom-start' }}
      renderOption={({ option }) => (
        <div>
          <Text size="sm">{option.value}</Text>
          <Text size="xs" c="dimmed">
            {settings.get(option.value)?.help}
          </Text>
        </div>
      )}
      {...select}
    />
  );
}

interface ChangeRowsProps {
  /** Whose changes these are, for screen readers. */
  owner: string;
  settings: Map<string, Setting>;
  changes: Change[];
  onChange: (changes: Change[]) => void;
}

export function ChangeRows({ owner, settings, changes, onChange }: ChangeRowsProps): ReactElement {
  return (
    <Stack gap={6} flex={1} miw={0}>
      {changes.map(({ path, text }, index) => {
        const setting = settings.get(path);
        const value = { 'aria-label': `${owner}: value ${index + 1}`, flex: 1, disabled: !path };
        const type = (typed: string | null): void =>
          onChange(changes.with(index, { path, text: typed ?? '' }));
        return (
          <Group key={index} gap={6} wrap="nowrap">
            <SettingSelect
              aria-label={`${owner}: setting ${index + 1}`}
              flex={1}
              settings={settings}
              value={path || null}
              onChange={(chosen) => onChange(changes.with(index, { path: chosen ?? '', text: '' }))}
            />
            {setting?.choices ? (
              <Select
                {...value}
                placeholder={setting.current}
                data={setting.choices}
                value={text || null}
                onChange={type}
              />
            ) : (
              <TextInput
                {...value}
                placeholder={setting?.current ?? 'Value'}
                value={text}
                onChange={(event) => type(event.target.value)}
              />
            )}
            <ActionIcon
              aria-label={`${owner}: remove change ${index + 1}`}
              onClick={() => onChange(changes.toSpliced(index, 1))}
            >
              <X />
            </ActionIcon>
          </Group>
        );
      })}
      <Button
        variant="subtle"
        size="compact-xs"
        w="fit-content"
        mt={changes.length > 0 ? 0 : 7}
        leftSection={<Plus size={13} />}
        aria-label={`${owner}: change a setting`}
        onClick={() => onChange([...changes, { path: '', text: '' }])}
      >
        Change a setting
      </Button>
    </Stack>
  );
}
