import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listPresets } from '../../../core/config/presets.ts';
import { flatten } from '../../../core/config/settings.ts';
import { referencePages } from '../../../scripts/config-reference.ts';

test('the reference pages are current, and have every setting', async () => {
  const pages = await referencePages();
  for (const [path, text] of pages) expect(readFileSync(path, 'utf8'), 'Run `npm run docs`').toBe(text);
  const all = [...pages.values()].join('');
  for (const path of listPresets().flatMap(({ config }) => Object.keys(flatten(config)))) {
    expect(all).toContain(`| \`${path.replace(/(?<=^model\.queries)\..*/, '')}\``);
  }
});
