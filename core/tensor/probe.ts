// `node probe.ts <engine> <cpu|gpu>` runs an op there and prints what it ran on. A crash costs only this process.
import { configSchema } from '../config/schema.ts';
import { messageOf } from '../errors.ts';
import { startEngine } from './engine.ts';

const [engine, device] = process.argv.slice(2);
try {
  const choice = configSchema.pick({ engine: true, device: true }).parse({ engine, device });
  console.log(JSON.stringify(await startEngine(choice)));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
