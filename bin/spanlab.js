#!/usr/bin/env node
// Starts on any Node from 20, so it is plain JavaScript, and leaves the work to one that is new enough.
import { existsSync } from 'node:fs';
import module from 'node:module';
import { handOver } from './hand-over.js';
import { cachePath, ensureNode, isNewEnough } from './node.js';

if (isNewEnough(process.version)) {
  // Compiled code is kept, which halves a start. Child processes find it through the variable.
  module.enableCompileCache((process.env.NODE_COMPILE_CACHE ??= cachePath('code')));
  const source = new URL('../cli/main.ts', import.meta.url);
  const built = new URL('../dist/cli/main.js', import.meta.url);
  await import((existsSync(source) ? source : built).href);
} else {
  try {
    await handOver(await ensureNode(), process.argv.slice(1));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
