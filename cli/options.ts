import { Option } from 'commander';

/** `--set`, which may be given many times. Its value is a list, or undefined. */
export const setOption = new Option('--set <path=value>', 'change a setting; may be repeated').argParser(
  (assignment, earlier?: string[]) => [...(earlier ?? []), assignment],
);
