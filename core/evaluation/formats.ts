import Papa from 'papaparse';
import { UserError } from '../errors.ts';
import { plainText } from '../format.ts';
import { toLatex } from './latex.ts';
import type { Published } from './published.ts';
import { METRICS } from './scores.ts';
import { type Cell, publishedTable, type Report, reportTables, type Table, VERDICTS } from './tables.ts';

export const REPORT_FORMATS = ['md', 'csv', 'latex'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers. */
export function toCsv(rows: (string | number | null | undefined)[][]): string {
  return Papa.unparse(rows, { escapeFormulae: /^[=+\-@\t\r]/, newline: '\n' });
}

/** Leaves what CommonMark reads as text: an underscore inside a word, and brackets that no link follows. */
export function escapeMarkdown(text: string): string {
  return plainText(text).replaceAll(
    /[\\`*<>|~&$]|(?<=\])[(:]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu,
    '\\$&',
  );
}

function markdownCell({ text, deviation, bold }: Cell): string {
  return (bold ? `**${escapeMarkdown(text)}**` : escapeMarkdown(text)) + (deviation ? ` ± ${deviation}` : '');
}

function markdownTable({ caption, columns, sections }: Table): string {
  const lines = [
    columns.map(({ title, group }) => escapeMarkdown(group ? `${group} ${title}` : title)),
    ...sections.flat().map((row) => row.map(markdownCell)),
  ];
  const widths = columns.map((_, at) => lines.reduce((width, line) => Math.max(width, line[at]!.length), 3));
  const [head, ...body] = lines.map((line) =>
    line.map((text, at) => (columns[at]!.words ? text.padEnd(widths[at]!) : text.padStart(widths[at]!))),
  );
  const rule = columns.map(({ words }, at) => (words ? '' : ':').padStart(widths[at]!, '-'));
  const table = [head!, rule, ...body].map((line) => `| ${line.join(' | ')} |`);
  // The label keeps a name such as "# 1" or "- 1" from starting the line.
  return [`Table: ${escapeMarkdown(caption)}`, '', ...table].join('\n');
}

/** One row for each variant and type, with scores in percent, for other tools to read. */
function reportCsv({ split, variants, baseline, rows }: Report): string {
  const percent = (fraction: number | null | undefined): number | null =>
    typeof fraction === 'number' ? Number((100 * fraction).toFixed(4)) : null;
  const header = [
    ...['variant', 'type', 'split', 'support', 'seeds', 'seeds_planned'],
    ...METRICS.flatMap((metric) => [metric, `${metric}_sd`]),
    ...['baseline', 'f1_difference', 'ci_low', 'ci_high', 'p', 'p_holm', 'verdict'],
  ];
  const lines = variants.flatMap(({ name, seeds, absent }, index) =>
    rows.map(({ type, support, cells }) => {
      const cell = cells[index];
      const { f1, test, verdict } = cell?.difference ?? {};
      return [
        ...[name, type ?? 'Total', split, support, seeds.length, seeds.length + absent.length],
        ...METRICS.flatMap((metric) => [percent(cell?.[metric].mean), percent(cell?.[metric].deviation)]),
        ...[variants[baseline]!.name, percent(f1), percent(test?.low), percent(test?.high)],
        ...[test?.p, test?.adjustedP, verdict && VERDICTS[verdict]],
      ];
    }),
  );
  return toCsv([header, ...lines]);
}

/** A paper's figures follow the measured ones, in a table of their own. */
export function formatReport(report: Report, format: ReportFormat, published?: Published): string {
  if (format === 'csv') {
    if (published)
      throw new UserError('A CSV file is one table, so it holds measured scores only. Use md or latex.');
    return reportCsv(report);
  }
  const tables = [...reportTables(report), ...(published ? [publishedTable(published)] : [])];
  return format === 'latex' ? toLatex(tables) : tables.map(markdownTable).join('\n\n');
}
