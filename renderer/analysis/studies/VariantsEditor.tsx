import {
  ActionIcon,
  Button,
  Divider,
  Group,
  SegmentedControl,
  Stack,
  TagsInput,
  TextInput,
} from '@mantine/core';
import { Plus, Trash2 } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { Panel } from '../../components/Page.tsx';
import { ChangeRows, type Setting, SettingSelect } from './ChangeRows.tsx';
import type { Draft, DraftVariant } from './draft.ts';

interface EditorProps {
  draft: Draft;
  settings: Map<string, Setting>;
  onChange: (change: Partial<Draft>) => void;
}

function NamedVariants({ draft: { variants }, settings, onChange }: EditorProps): ReactElement {
  const replace = (index: number, change: Partial<DraftVariant>): void =>
    onChange({ variants: variants.with(index, { ...variants[index]!, ...change }) });
  const add = (): void => {
    // A further variant most often changes the same settings as the last one.
    const changes = variants.at(-1)!.changes.map(({ path }) => ({ path, text: '' }));
    onChange({ variants: [...variants, { name: `Variant ${variants.length + 1}`, changes }] });
  };
  return (
    <Stack gap="xs">
      {variants.map(({ name, changes }, index) => (
        <Fragment key={index}>
          <Group align="flex-start" gap={6} wrap="nowrap">
            <TextInput
              aria-label={`Variant ${index + 1}: name`}
              w="24%"
              maxLength={100}
              value={name}
              onChange={(event) => replace(index, { name: event.target.value })}
            />
            <ChangeRows
              owner={`Variant ${index + 1}`}
              settings={settings}
              changes={changes}
              onChange={(next) => replace(index, { changes: next })}
            />
            <ActionIcon
              mt={4}
              aria-label={`Remove variant ${index + 1}`}
              disabled={variants.length === 1}
              onClick={() => onChange({ variants: variants.toSpliced(index, 1) })}
            >
              <Trash2 />
            </ActionIcon>
          </Group>
          <Divider color="var(--line-color)" />
        </Fragment>
      ))}
      <Button variant="default" size="xs" w="fit-content" leftSection={<Plus />} onClick={add}>
        Add a variant
      </Button>
    </Stack>
  );
}

function Sweep({ draft: { sweep }, settings, onChange }: EditorProps): ReactElement {
  const setting = settings.get(sweep.setting);
  return (
    <Group grow align="flex-start">
      <SettingSelect
        label="Setting"
        settings={settings}
        value={sweep.setting || null}
        onChange={(path) =>
          onChange({ sweep: { setting: path!, values: settings.get(path!)?.choices ?? [] } })
        }
      />
      <TagsInput
        label="Values"
        description={setting && `Separate them with commas. The base has ${setting.current}.`}
        inputWrapperOrder={['label', 'input', 'description']}
        disabled={!setting}
        data={setting?.choices}
        value={sweep.values}
        onChange={(values) => onChange({ sweep: { ...sweep, values } })}
      />
    </Group>
  );
}

export function VariantsEditor({ draft, settings, onChange }: EditorProps): ReactElement {
  // The baseline is held by name, which any edit here may change.
  const editor = {
    draft,
    settings,
    onChange: (change: Partial<Draft>) => onChange({ ...change, baseline: null }),
  };
  return (
    <Panel
      title="Variants"
      actions={
        <SegmentedControl
          size="xs"
          aria-label="Kind of study"
          data={[
            { value: 'variants', label: 'Named variants' },
            { value: 'sweep', label: 'Sweep one setting' },
          ]}
          value={draft.mode}
          onChange={(mode) => editor.onChange({ mode })}
        />
      }
    >
      {draft.mode === 'sweep' ? <Sweep {...editor} /> : <NamedVariants {...editor} />}
    </Panel>
  );
}
