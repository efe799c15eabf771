/** A path as people type or paste it: from `~`, or in the quotes that file managers copy it with. */
export function tidyPath(typed: string, home = '~'): string {
  return typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=[/\\]|$)/, () => home);
}
