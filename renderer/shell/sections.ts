/** The parts of the app, for the side bar and the Go menu. Ctrl or ⌘ with a section's number opens it. */
export const SECTIONS = [
  { path: '/datasets', label: 'Datasets' },
  { path: '/runs', label: 'Runs' },
  { path: '/compare', label: 'Compare' },
  { path: '/studies', label: 'Studies' },
  { path: '/errors', label: 'Error analysis' },
  { path: '/cases', label: 'Case studies' },
  { path: '/try', label: 'Try it' },
  { path: '/settings', label: 'Settings' },
] as const;
