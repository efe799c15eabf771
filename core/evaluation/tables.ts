import { formatScore } from '../format.ts';
import type { Published } from './published.ts';
import type { Difference, ResultCell, ResultRow, Verdict } from './results.ts';
import { type Metric, METRICS } from './scores.ts';
import { MIN_ENTITIES, MIN_SEEDS } from './significance.ts';

/** A study's results, with all that its tables must say about them. */
export interface Report {
  name: string;
  dataset: string;
  split: 'dev' | 'test';
  variants: {
    name: string;
    /** The seeds that the scores rest on, and what became of the others. */
    seeds: number[];
    absent: { seed: number; status: string }[];
  }[];
  baseline: number;
  rows: ResultRow[];
}

export interface Cell {
  text: string;
  deviation?: string;
  bold?: boolean;
}

export interface Column {
  title: string;
  /** A heading over neighbouring columns. */
  group?: string;
  /** Words are aligned to the left, and figures to the right. */
  words?: boolean;
}

export interface Table {
  caption: string;
  columns: Column[];
  /** A rule separates two sections. */
  sections: Cell[][][];
}

export const METRIC_TITLES: Record<Metric, string> = { precision: 'P', recall: 'R', f1: 'F1' };

export const VERDICTS: Record<Verdict, string> = {
  better: 'better',
  worse: 'worse',
  unclear: 'no clear difference',
  'few-seeds': 'too few seeds',
  'few-entities': 'too few entities',
};

export const TEST_NOTE =
  'Intervals are 95%, each on its own. The test is paired by sentence and counts the variance of seeds; ' +
  `a verdict needs ${MIN_SEEDS} seeds a side and ${MIN_ENTITIES} gold entities.`;

/** More than this would not fit across a page. */
const VARIANTS_PER_TABLE = 3;
/** The column of seeds counts them all. */
const NAMED_GAPS = 12;
const NOTHING: Cell = { text: '–' };

export function formatDifference(fraction: number): string {
  const size = formatScore(Math.abs(fraction));
  return Number(size) === 0 ? size : `${fraction < 0 ? '−' : '+'}${size}`;
}

export function formatInterval({ low, high }: { low: number; high: number }): string {
  return `[${formatDifference(low)}, ${formatDifference(high)}]`;
}

export function formatP(p: number): string {
  return p < 0.001 ? '<0.001' : p.toFixed(3);
}

function scoreCells(cell: ResultCell | null): Cell[] {
  return METRICS.map((metric) => {
    if (!cell) return NOTHING;
    const { mean, deviation } = cell[metric];
    return {
      text: formatScore(mean),
      deviation: deviation === null ? undefined : formatScore(deviation),
      bold: cell.best.includes(metric),
    };
  });
}

function metricColumns(group?: string): Column[] {
  return METRICS.map((metric) => ({ title: METRIC_TITLES[metric], group }));
}

const DIFFERENCE_COLUMNS: Column[] = [
  { title: 'ΔF1' },
  { title: '95% CI' },
  { title: 'p' },
  { title: 'Verdict', words: true },
];

function differenceCells(difference: Difference | undefined, otherwise: string): Cell[] {
  if (!difference) return [NOTHING, NOTHING, NOTHING, { text: otherwise }];
  const { f1, test, verdict } = difference;
  return [
    { text: formatDifference(f1) },
    test ? { text: formatInterval(test) } : NOTHING,
    test ? { text: formatP(test.adjustedP) } : NOTHING,
    { text: VERDICTS[verdict] },
  ];
}

function overallTable({ name, dataset, split, variants, baseline, rows }: Report): Table {
  const cells = rows.at(-1)?.cells ?? [];
  const gaps = variants.flatMap((variant) =>
    variant.absent.map(({ seed, status }) => `${variant.name} seed ${seed} (${status})`),
  );
  if (gaps.length > NAMED_GAPS) gaps.splice(NAMED_GAPS, Infinity, `and ${gaps.length - NAMED_GAPS} more`);
  return {
    caption:
      `${name}: strict micro-averaged scores (%) on the ${split} set of ${dataset}, at the checkpoint that was best on dev, ` +
      `as mean ± standard deviation over seeds. The best is bold. Differences are from ${variants[baseline]!.name}, ` +
      `with p corrected across variants by Holm's method. ${TEST_NOTE}` +
      (gaps.length > 0 ? ` Not counted: ${gaps.join(', ')}.` : ''),
    columns: [
      { title: 'Variant', words: true },
      { title: 'Seeds' },
      ...metricColumns(),
      ...DIFFERENCE_COLUMNS,
    ],
    sections: [
      variants.map(({ name: variant, seeds, absent }, index) => [
        { text: variant },
        {
          text: absent.length > 0 ? `${seeds.length} of ${seeds.length + absent.length}` : `${seeds.length}`,
        },
        ...scoreCells(cells[index] ?? null),
        ...differenceCells(cells[index]?.difference, index === baseline ? 'baseline' : 'no result'),
      ]),
    ],
  };
}

function typeTables({ name, variants, rows }: Report): Table[] {
  return Array.from({ length: Math.ceil(variants.length / VARIANTS_PER_TABLE) }, (_, part) => {
    const range = [part * VARIANTS_PER_TABLE, (part + 1) * VARIANTS_PER_TABLE] as const;
    const lines = rows.map(({ type, support, cells }) => [
      { text: type ?? 'Total' },
      { text: `${support}` },
      ...cells.slice(...range).flatMap(scoreCells),
    ]);
    return {
      caption: `${name}: scores (%) by type${part > 0 ? ', continued' : ''}. The best of all variants is bold.`,
      columns: [
        { title: 'Type', words: true },
        { title: 'Support' },
        ...variants.slice(...range).flatMap((variant) => metricColumns(variant.name)),
      ],
      sections: [lines.slice(0, -1), lines.slice(-1)],
    };
  });
}

function typeDifferenceTable({ name, variants, baseline, rows }: Report): Table {
  return {
    caption:
      `${name}: differences in F1 from ${variants[baseline]!.name} by type, ` +
      "with p corrected across variants and types by Holm's method.",
    columns: [{ title: 'Variant', words: true }, { title: 'Type', words: true }, ...DIFFERENCE_COLUMNS],
    sections: variants.map((variant, index) =>
      rows.flatMap(({ type, cells }) => {
        const difference = cells[index]?.difference;
        if (type === null || !difference) return [];
        return [[{ text: variant.name }, { text: type }, ...differenceCells(difference, '')]];
      }),
    ),
  };
}

/** The tables that have something to show. */
export function reportTables(report: Report): Table[] {
  return [overallTable(report), ...typeTables(report), typeDifferenceTable(report)]
    .map((table) => ({ ...table, sections: table.sections.filter((rows) => rows.length > 0) }))
    .filter(({ sections }) => sections.length > 0);
}

export function publishedTable({ source, label, dataset, encoder, note, systems }: Published): Table {
  const cells = (figures: readonly (number | null)[]): Cell[] =>
    figures.map((figure) => (figure === null ? NOTHING : { text: figure.toFixed(2) }));
  const caption = `Published, not measured here: test scores (%) on ${dataset} with ${encoder}, from ${label} of ${source}. ${note ?? ''}`;
  const types = Object.keys(systems[0]!.types ?? {});
  if (types.length === 0) {
    return {
      caption: caption.trim(),
      columns: [{ title: 'System', words: true }, ...metricColumns()],
      sections: [systems.map(({ name, total }) => [{ text: name }, ...cells(total)])],
    };
  }
  return {
    caption: caption.trim(),
    columns: [{ title: 'Type', words: true }, ...systems.flatMap(({ name }) => metricColumns(name))],
    sections: [
      types.map((type) => [{ text: type }, ...systems.flatMap((system) => cells(system.types![type]!))]),
      [[{ text: 'Total' }, ...systems.flatMap(({ total }) => cells(total))]],
    ],
  };
}

/** Runs of neighbouring columns that share a heading, or that have none. */
export function groupsOf(columns: readonly Column[]): { title?: string; first: number; width: number }[] {
  const groups: ReturnType<typeof groupsOf> = [];
  columns.forEach(({ group }, index) => {
    const last = groups.at(-1);
    if (last && last.title === group) last.width++;
    else groups.push({ title: group, first: index, width: 1 });
  });
  return groups;
}
