import { plainText } from '../format.ts';
import { type Cell, groupsOf, type Table } from './tables.ts';

const GREEK =
  'α alpha β beta γ gamma δ delta ε varepsilon η eta θ theta κ kappa λ lambda μ mu ρ rho σ sigma τ tau Δ Delta';

const SPELLINGS = new Map<string, string>([
  ...[...'#$%&_{}'].map((character) => [character, `\\${character}`] as const),
  // Braces keep these from reading as an argument of the rule or line break before them, or from forming a ligature.
  ...[...'[]*`'].map((character) => [character, `{${character}}`] as const),
  ...[...GREEK.matchAll(/(\S) (\w+)/g)].map(([, letter, name]) => [letter!, `$\\${name}$`] as const),
  ['\\', '\\textbackslash{}'],
  ['~', '\\textasciitilde{}'],
  ['^', '\\textasciicircum{}'],
  ['<', '\\textless{}'],
  ['>', '\\textgreater{}'],
  ['|', '\\textbar{}'],
  ['"', '\\texttt{"}'],
  ['±', '$\\pm$'],
  ['−', '$-$'],
  ['–', '\\textendash{}'],
]);

/** What pdfLaTeX can set without a package: ASCII, and Latin letters with the common accents. */
const SETTABLE = /^(?:[ -~ßæÆøØłŁ]|[a-zA-Z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327])$/;

function spell(character: string): string {
  const spelling = SPELLINGS.get(character);
  if (spelling) return spelling;
  const code = character.codePointAt(0)!;
  if (code < 0x180 && SETTABLE.test(character.normalize('NFD'))) return character;
  // pdfLaTeX would stop at this character, so it gets the code point. XeLaTeX and LuaLaTeX get the character.
  return `\\ifdefined\\Umathchar{}${character}\\else{}U+${code.toString(16).toUpperCase()}\\fi{}`;
}

function escape(text: string): string {
  return Array.from(plainText(text).normalize(), spell)
    .join('')
    .replaceAll(/-(?=-)/g, '-{}');
}

function line(cells: string[]): string {
  return `${cells.join(' & ')} \\\\`;
}

/** Three variants fit across a page only with the deviations `stacked` under their means. */
function rowLines(row: readonly Cell[], stacked: boolean): string[] {
  const figures = row.map(({ text, bold }) => (bold ? `\\textbf{${escape(text)}}` : escape(text)));
  const deviations = row.map(({ deviation }) => (deviation ? `{\\tiny$\\pm$${deviation}}` : ''));
  if (stacked && deviations.some(Boolean)) return [`${line(figures)}[-1pt]`, `${line(deviations)}[2pt]`];
  return [line(figures.map((figure, at) => figure + deviations[at]))];
}

function groupLines({ columns }: Table): string[] {
  const groups = groupsOf(columns);
  const titled = groups.filter(({ title }) => title !== undefined);
  if (titled.length === 0) return [];
  return [
    line(groups.map(({ title = '', width }) => `\\multicolumn{${width}}{c}{${escape(title)}}`)),
    titled.map(({ first, width }) => `\\cmidrule(lr){${first + 1}-${first + width}}`).join(' '),
  ];
}

function tableText(table: Table): string {
  const { caption, columns, sections } = table;
  const stacked = isStacked(table);
  return [
    '\\begin{table*}[tp]',
    '\\centering',
    `\\caption{${escape(caption)}}`,
    '\\smallskip\\scriptsize\\setlength{\\tabcolsep}{4pt}',
    `\\begin{tabular}{@{}${columns.map(({ words }) => (words ? 'l' : 'r')).join('')}@{}}`,
    '\\toprule',
    ...groupLines(table),
    line(columns.map(({ title }) => escape(title))),
    ...sections.flatMap((rows) => ['\\midrule', ...rows.flatMap((row) => rowLines(row, stacked))]),
    '\\bottomrule',
    '\\end{tabular}',
    '\\end{table*}',
  ].join('\n');
}

/** LaTeX does not break a float, and what runs past the page is lost. This many lines fit one, with a caption. */
const LINES_PER_FLOAT = 50;

function isStacked({ columns }: Table): boolean {
  return columns.some(({ group }) => group !== undefined);
}

function cutToPages(table: Table): Table[] {
  const rows = table.sections.flatMap((cells, section) => cells.map((row) => ({ row, section })));
  const rowsPerFloat = LINES_PER_FLOAT / (isStacked(table) ? 2 : 1);
  const perPage = Math.ceil(rows.length / Math.ceil(rows.length / rowsPerFloat));
  return [...Map.groupBy(rows, (_, at) => Math.floor(at / perPage))].map(([page, part]) => ({
    caption: page === 0 ? table.caption : 'The table before this one, continued.',
    columns: table.columns,
    sections: [...Map.groupBy(part, ({ section }) => section).values()].map((lines) =>
      lines.map(({ row }) => row),
    ),
  }));
}

/** Floats to paste or `\input` into a paper. */
export function toLatex(tables: readonly Table[]): string {
  return ['% Needs \\usepackage{booktabs}.', ...tables.flatMap(cutToPages).map(tableText)].join('\n\n');
}
