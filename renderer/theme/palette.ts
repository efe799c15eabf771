/**
 * Okabe and Ito's colours, then some of Paul Tol's. Both sets were designed for colour-blind readers.
 * The blue and the indigo are lighter than theirs, to show in the dark theme.
 */
const PALETTE = [
  '#1b84c9',
  '#e69f00',
  '#009e73',
  '#cc79a7',
  '#d55e00',
  '#56b4e9',
  '#999933',
  '#aa4499',
  '#44aa99',
  '#cc6677',
  '#7766cc',
  '#888888',
];

/** The colour of the nth line or bar of a chart whose series are not entity types. */
export function seriesColor(index: number): string {
  return PALETTE[index % PALETTE.length]!;
}

/**
 * Gives each type one colour across all datasets. Going from the oldest dataset, a new type takes the colour that its own
 * dataset uses least, so types that are seen together differ, and importing a dataset changes no other's colours.
 */
export function assignTypeColors(typesOfDatasets: string[][]): Map<string, string> {
  const colors = new Map<string, string>();
  for (const types of typesOfDatasets) {
    const uses = PALETTE.map((color) => types.filter((type) => colors.get(type) === color).length);
    for (const type of types.toSorted().filter((name) => !colors.has(name))) {
      const index = uses.indexOf(Math.min(...uses));
      colors.set(type, PALETTE[index]!);
      uses[index]!++;
    }
  }
  return colors;
}

/** The colour of a type that no dataset has, such as one that only another system predicts. */
export function strayTypeColor(type: string): string {
  return seriesColor([...type].reduce((sum, character) => sum + character.codePointAt(0)!, 0));
}
