import { print } from '../../cli/output.ts';
import { UserError } from '../../core/errors.ts';
import { Benchmark, selectCases, tabulate } from './benchmark.ts';
import { benchmarkCommand, type Flags } from './flags.ts';
import { CASES } from './registry.ts';

const command = benchmarkCommand('bench', 20)
  .option('--gpu', 'run the GPU cases in place of the others')
  .parse();
const flags = command.opts<Flags>();

try {
  using benchmark = new Benchmark(selectCases(CASES, flags), flags, console.error);
  const results = await benchmark.measure();
  print(command, results, () => tabulate(results));
  if (results.some((result) => 'error' in result)) process.exitCode = 1;
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  command.error(error.message);
}
