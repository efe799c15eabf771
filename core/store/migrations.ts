import { rmSync } from 'node:fs';
import Sqlite, { type Database } from 'better-sqlite3';
import { UserError } from '../errors.ts';
import { CASE_TABLES } from './cases.ts';
import { DATASET_TABLES } from './datasets.ts';
import { HISTORY_TABLES } from './history.ts';
import { IMPORT_TABLES } from './imports.ts';
import { METRIC_TABLES } from './metrics.ts';
import { PREDICTION_TABLES } from './predictions.ts';
import { RUN_TABLES } from './runs.ts';
import { STUDY_TABLES } from './studies.ts';

const WORKSPACE_TABLES = `
  CREATE TABLE changes (topic TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT;
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
`;

/** The SQL that leads from each version of the store to the next. Once released, an entry never changes. */
export const MIGRATIONS: readonly string[] = [
  [
    WORKSPACE_TABLES,
    DATASET_TABLES,
    RUN_TABLES,
    METRIC_TABLES,
    HISTORY_TABLES,
    PREDICTION_TABLES,
    STUDY_TABLES,
    IMPORT_TABLES,
    CASE_TABLES,
    // One line for each module that has tables.
  ].join(''),
];

/** The store's version. One from a later release is refused before anything is written to it. */
export function checkVersion(db: Database, migrations = MIGRATIONS): number {
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version > migrations.length) {
    throw new UserError(
      `${db.name} was written by a newer Spanlab (store version ${version}; this one reads up to ` +
        `${migrations.length}). It was left untouched. Update Spanlab to open it.`,
    );
  }
  return version;
}

/** Copies through a second connection, since VACUUM cannot run inside the transaction that keeps writers out. */
function backUp(store: string, copy: string): void {
  rmSync(copy, { force: true });
  const reader = new Sqlite(store, { readonly: true });
  try {
    reader.prepare('VACUUM INTO ?').run(copy);
  } finally {
    reader.close();
  }
}

/** Brings the store up to date, wholly or not at all, and first copies it to `<store>.v<version>.backup`. */
export function migrate(db: Database, migrations = MIGRATIONS): void {
  if (checkVersion(db, migrations) === migrations.length) return;
  db.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    const version = checkVersion(db, migrations);
    if (version > 0 && version < migrations.length) backUp(db.name, `${db.name}.v${version}.backup`);
    for (const sql of migrations.slice(version)) db.exec(sql);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
