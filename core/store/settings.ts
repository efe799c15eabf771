import type { Workspace } from './workspace.ts';

/** A setting of the workspace as it was saved, or undefined. */
export function readSetting({ db }: Workspace, name: string): unknown {
  const json = db.prepare<[string], string>('SELECT value FROM settings WHERE name = ?').pluck().get(name);
  return json === undefined ? undefined : JSON.parse(json);
}

export function saveSetting(workspace: Workspace, name: string, value: unknown): void {
  const insert = workspace.db.prepare('INSERT OR REPLACE INTO settings VALUES (?, ?)');
  workspace.write('settings', () => insert.run(name, JSON.stringify(value)));
}
