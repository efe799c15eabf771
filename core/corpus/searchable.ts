/** Search ignores case, width and spaces, so it finds `IL-2` in `IL - 2` and works in Chinese. */
export function searchable(text: string): string {
  return text.normalize('NFKC').toLowerCase().replaceAll(/\s/g, '');
}
