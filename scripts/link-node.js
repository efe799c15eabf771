// npm puts node_modules/.bin first on the PATH, so a `node` there serves every script and tool of a checkout.
import { copyFileSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ensureNode, isNewEnough } from '../bin/node.js';

if (!isNewEnough(process.version)) {
  const node = await ensureNode();
  const tools = fileURLToPath(new URL('../node_modules/.bin/', import.meta.url));
  if (existsSync(tools)) {
    // On Windows a symbolic link takes privileges.
    const [name, link] = process.platform === 'win32' ? ['node.exe', copyFileSync] : ['node', symlinkSync];
    rmSync(tools + name, { force: true });
    link(node, tools + name);
  }
}
