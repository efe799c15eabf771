/** The name is a parameter, since as part of the path a dataset named `import` could not be reached. */
export function datasetAddress(name: string): string {
  return `/datasets/view?${new URLSearchParams({ name })}`;
}
