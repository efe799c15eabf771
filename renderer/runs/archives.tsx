import { Button, Checkbox, TextInput } from '@mantine/core';
import { modals } from '@mantine/modals';
import { Import } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api } from '../api/client.ts';
import { DialogForm } from '../components/DialogForm.tsx';
import { PathInput } from '../components/PathInput.tsx';
import { plural } from '../format.ts';

export function ExportModelForm({ run }: { run: string }): ReactElement {
  const [folder, setFolder] = useState('');
  const submit = (): Promise<string> =>
    api.predict.exportModel({ run, folder }).then(() => `Wrote ${folder}.`);
  return (
    <DialogForm action="Export" submit={submit}>
      <PathInput
        label="Folder"
        description="A new or empty one. It gets all that the model needs to predict."
        required
        accepts="folder"
        value={folder}
        onChange={setFolder}
      />
    </DialogForm>
  );
}

/** `ids` are those of runs or studies. */
export function ExportArchiveForm({ ids }: { ids: string[] }): ReactElement {
  const [folder, setFolder] = useState('');
  const [name, setName] = useState(`${ids.length === 1 ? ids[0] : 'runs'}.tar`);
  const [weights, setWeights] = useState(true);
  const path = `${folder}/${name}`;
  const submit = (): Promise<string> =>
    api.runs.export({ names: ids, path, weights }).then(() => `Wrote ${path}.`);
  return (
    <DialogForm action="Export" submit={submit}>
      <PathInput label="Folder" required accepts="folder" value={folder} onChange={setFolder} />
      <TextInput label="File name" required value={name} onChange={({ target }) => setName(target.value)} />
      <Checkbox
        label="With weights"
        description="An archive always holds the runs' data, results and curves."
        checked={weights}
        onChange={({ target }) => setWeights(target.checked)}
      />
    </DialogForm>
  );
}

function ImportForm(): ReactElement {
  const [path, setPath] = useState('');
  const submit = (): Promise<string> =>
    api.runs.import({ path }).then(({ runs }) => `Imported ${plural(runs.length, 'run')}.`);
  return (
    <DialogForm action="Import" submit={submit}>
      <PathInput
        label="Archive"
        description="Runs or studies that another workspace exported."
        required
        accepts="file"
        value={path}
        onChange={setPath}
      />
    </DialogForm>
  );
}

export function ImportRunsButton(): ReactElement {
  return (
    <Button
      variant="default"
      leftSection={<Import />}
      onClick={() => modals.open({ title: 'Import runs', children: <ImportForm /> })}
    >
      Import runs
    </Button>
  );
}
