import { setTimeout } from 'node:timers/promises';

/**
 * Waits until no other process holds the lock at `path`, then holds it until disposed.
 * SQLite's lock is the operating system's, so one that dies lets go at once and nothing goes stale.
 */
export async function lock(path: string, onWait: () => void): Promise<Disposable> {
  const { default: Database } = await import('better-sqlite3');
  const file = new Database(path, { timeout: 0 });
  for (let attempt = 0; ; attempt++) {
    try {
      file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
      return { [Symbol.dispose]: () => void file.close() };
    } catch (error) {
      if (!(error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY')) {
        file.close();
        throw error;
      }
    }
    if (attempt === 1) onWait();
    await setTimeout(100 + 100 * Math.random());
  }
}
