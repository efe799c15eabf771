// The trainer's process: `node main.ts <run folder>`. It starts or resumes that run, and reports only to its event log.
import { messageOf, UserError } from '../errors.ts';
import { EventLog } from './event-log.ts';
import { RunFolder } from './run-folder.ts';
import { setUp } from './setup.ts';
import { Trainer } from './trainer.ts';

const folder = new RunFolder(process.argv[2]!);
const log = new EventLog(folder.events);

// Until training begins there is nothing to save, and a download should not hold up a stop.
let stop = (): void => {
  log.write({ type: 'stopped', step: null });
  process.exit(0);
};
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop());

try {
  const setup = await setUp(folder, log);
  const training = new AbortController();
  stop = () => training.abort();
  await new Trainer(folder, log, setup, training.signal).run();
} catch (error) {
  process.exitCode = 1;
  // A full disk fails the next line too, so standard error hears of the cause first.
  console.error(error instanceof UserError ? error.message : error);
  const stack = error instanceof UserError ? undefined : (error as Error).stack;
  log.write({ type: 'failed', message: messageOf(error), stack });
}
