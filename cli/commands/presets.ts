import type { Command } from 'commander';
import { stringify } from 'yaml';
import { loadConfig } from '../../core/config/load.ts';
import { listPresets } from '../../core/config/presets.ts';
import { setOption } from '../options.ts';
import { print, table } from '../output.ts';

export function define(command: Command): void {
  command
    .argument('[preset]', 'a preset or a config file, to print with every default filled in')
    .addOption(setOption)
    .action(async (name: string | undefined, { set }: { set?: string[] }) => {
      if (name !== undefined) {
        const { config } = await loadConfig(name, set);
        return print(command, config, () => stringify(config).trimEnd());
      }
      const presets = listPresets();
      const rows = presets.map((preset) => [preset.name, preset.description.split(/(?<=\.) /)[0]!]);
      print(command, presets, () => table(['Preset', 'Description'], rows));
    });
}
