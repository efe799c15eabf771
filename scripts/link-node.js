// npm puts node_modules/.bin first on the PATH, so a `node` there serves every script and tool of a checkout.
import { copyFileSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const modules = fileURLToPath(new URL('../node_modules', import.meta.url));

// When npm 11 installs a git URL globally, it builds the package without its modules (npm/cli#8440).
if (!existsSync(join(modules, 'typescript'))) {
  console.error(
    'Spanlab cannot be built without its development dependencies. In a checkout, run `npm ci`.\n' +
      'To install it globally from a git URL, run `npm pack <URL>`, then `npm install --global` the file that it writes.',
  );
  process.exit(1);
}

const { ensureNode, isNewEnough } = await import('../bin/node.js');
if (!isNewEnough(process.version)) {
  const node = await ensureNode();
  // On Windows a symbolic link takes privileges.
  const [name, link] = process.platform === 'win32' ? ['node.exe', copyFileSync] : ['node', symlinkSync];
  rmSync(join(modules, '.bin', name), { force: true });
  link(node, join(modules, '.bin', name));
}
