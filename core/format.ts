/** Such as `512 B` or `1.4 GB`, in powers of 1,000. */
export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${units[power]}`;
}

/** Such as `45 s`, `12 min` or `3 h 5 min`. */
export function formatDuration(seconds: number): string {
  if (seconds < 89.5) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A fraction of 1 as papers print a score: `81.40`. */
export function formatScore(fraction: number): string {
  return (100 * fraction).toFixed(2);
}

/** Users' text on one line, without the control characters that a terminal would obey. */
export function plainText(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ');
}
