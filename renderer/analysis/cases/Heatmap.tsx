import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Span } from '../../../core/corpus/sentence.ts';
import { useWidth } from '../../components/use-width.ts';
import drawing from '../drawing.module.css';
import { fitLabel, widestLabel } from '../drawing.tsx';
import classes from './Heatmap.module.css';
import { extentOf, opacityAt, paint, type Scale, valueAt } from './paint.ts';

/** A row of a square matrix, and the column of the same number. */
export interface Item {
  label: string;
  /** The word that it belongs to, or −1. */
  word: number;
}

/** The words of some rows and some columns. Without `columns`, it is the whole width. */
export interface Region {
  rows: Span;
  columns?: Span;
}

export interface HeatmapProps {
  /** What is drawn, for the reader of an exported figure. */
  caption: string;
  items: Item[];
  /** Row-major. NaN is no value. */
  values: Float32Array | undefined;
  axes: [rows: string, columns: string];
  /** A bound that is left out is taken from the values shown. */
  scale: Pick<Scale, 'color' | 'root'> & Partial<Scale>;
  /** Only the rows and columns of these words are shown. `undefined` shows all, markers too. */
  crop?: Span;
  marked?: Region[];
  selected?: Region;
  onPick: (row: Item, column: Item) => void;
}

const TITLE = 16;
const BAR = 46;
const MAX_SIDE = 640;
const MAX_CELL = 28;
const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const inside = ({ word }: Item, { start, end }: Span): boolean => start <= word && word < end;
const format = (value: number): string =>
  Math.abs(value) < 0.1 && value !== 0 ? value.toFixed(3) : value.toFixed(2);

function cropped(
  items: Item[],
  values: Float32Array | undefined,
  start?: number,
  end?: number,
): { shown: Item[]; matrix?: Float32Array } {
  const kept = [...items.keys()].filter(
    (at) => start === undefined || inside(items[at]!, { start, end: end! }),
  );
  if (kept.length === items.length || kept.length === 0) return { shown: items, matrix: values };
  const matrix =
    values &&
    Float32Array.from(kept.flatMap((row) => kept.map((column) => values[row * items.length + column]!)));
  return { shown: kept.map((at) => items[at]!), matrix };
}

function ColorBar({
  scale,
  x,
  y,
  height,
}: {
  scale: Scale;
  x: number;
  y: number;
  height: number;
}): ReactElement {
  const id = useId();
  return (
    <g transform={`translate(${x} ${y})`}>
      <linearGradient id={id} x1={0} x2={0} y1={1} y2={0}>
        {[0, 1].map((share) => (
          <stop key={share} offset={share} stopColor={scale.color} stopOpacity={opacityAt(share)} />
        ))}
      </linearGradient>
      <rect width={7} height={height} rx={2} fill={`url(#${id})`} />
      {[0, 0.5, 1].map((share) => (
        <text
          key={share}
          className={drawing.dimmed}
          x={10}
          y={(1 - share) * (height - 8) + 8}
          style={{ fontSize: 10 }}
        >
          {format(valueAt(share, scale))}
        </text>
      ))}
    </g>
  );
}

/** The pointer's cell and its value. It has its own state, so that moving it redraws nothing else. */
function Cursor({
  caption,
  shown,
  matrix,
  cell,
  onPick,
}: Pick<HeatmapProps, 'caption' | 'onPick'> & {
  shown: Item[];
  matrix?: Float32Array;
  cell: number;
}): ReactElement {
  const [at, setAt] = useState<[row: number, column: number]>();
  const clamp = (index: number): number => Math.min(shown.length - 1, Math.max(0, Math.floor(index)));
  const [row, column] = (at ?? [0, 0]).map(clamp) as [number, number];
  const value = matrix?.[row * shown.length + column] ?? NaN;
  const under = ({ nativeEvent: { offsetX, offsetY } }: MouseEvent): [number, number] => [
    clamp(offsetY / cell),
    clamp(offsetX / cell),
  ];
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (move) setAt([clamp(row + move[0]), clamp(column + move[1])]);
    else if (event.key === 'Enter') onPick(shown[row]!, shown[column]!);
    else return;
    event.preventDefault();
  };
  const [x, y] = [column * cell, row * cell];
  return (
    <div
      className={classes.cursor}
      data-no-export
      role="application"
      aria-label={`${caption}. Arrow keys move, and Enter selects.`}
      tabIndex={0}
      onPointerMove={(event) => setAt(under(event))}
      onPointerLeave={() => setAt(undefined)}
      onBlur={() => setAt(undefined)}
      onClick={(event) => onPick(shown[under(event)[0]]!, shown[under(event)[1]]!)}
      onKeyDown={onKeyDown}
    >
      {at && (
        <>
          <div className={classes.guide} style={{ width: '100%', height: cell, translate: `0 ${y}px` }} />
          <div className={classes.guide} style={{ width: cell, height: '100%', translate: `${x}px 0` }} />
          <output
            className={classes.readout}
            style={{ translate: `calc(${x}px - ${(100 * column) / shown.length}%) calc(${y - 6}px - 100%)` }}
          >
            {shown[row]!.label} → {shown[column]!.label} <b>{Number.isNaN(value) ? '–' : value.toFixed(3)}</b>
          </output>
        </>
      )}
    </div>
  );
}

/** A square matrix on a canvas, with its labels and marks in SVG. */
export function Heatmap(props: HeatmapProps): ReactElement {
  const { caption, items, values, axes, crop, marked = [], selected, onPick } = props;
  const [ref, width] = useWidth();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [start, end] = [crop?.start, crop?.end];
  const { shown, matrix } = useMemo(() => cropped(items, values, start, end), [items, values, start, end]);
  const { color, root, low, high } = props.scale;
  const scale = useMemo((): Scale => {
    const extent = extentOf(matrix ?? new Float32Array());
    return { color, root, low: low ?? extent.low, high: high ?? extent.high };
  }, [matrix, color, root, low, high]);
  useLayoutEffect(() => matrix && paint(canvas.current!, matrix, scale), [matrix, scale]);

  const labelWidth = useMemo(
    () =>
      widestLabel(
        shown.map(({ label }) => label),
        76,
      ),
    [shown],
  );
  const margin = TITLE + labelWidth + 4;
  const side = Math.max(40, Math.min(width - margin - BAR, MAX_SIDE, MAX_CELL * shown.length));
  const cell = side / shown.length;
  const fontSize = Math.min(11, Math.max(8, cell));
  const stride = Math.ceil(7.5 / cell);

  const stretch = (span: Span | undefined): [from: number, length: number] => {
    if (!span) return [0, side];
    const first = shown.findIndex((item) => inside(item, span));
    return [
      first * cell,
      first < 0 ? 0 : (shown.findLastIndex((item) => inside(item, span)) + 1 - first) * cell,
    ];
  };
  const outline = ({ rows, columns }: Region, grow: number): string => {
    const [[y, tall], [x, wide]] = [stretch(rows), stretch(columns)];
    if (tall === 0 || wide === 0) return '';
    return `M${margin + x - grow} ${margin + y - grow}h${wide + 2 * grow}v${tall + 2 * grow}h${-wide - 2 * grow}Z`;
  };
  const emphasis = (item: Item, span: Span | undefined): string | undefined =>
    span && inside(item, span) ? classes.chosen : undefined;

  return (
    <div ref={ref}>
      <div className={classes.frame} style={{ width: margin + side + BAR }} aria-busy={!matrix}>
        <div className={classes.plot} style={{ left: margin, top: margin, width: side, height: side }}>
          <canvas ref={canvas} hidden={!matrix} />
          <Cursor caption={caption} shown={shown} matrix={matrix} cell={cell} onPick={onPick} />
        </div>
        <svg className={drawing.drawing} width={margin + side + BAR} height={margin + side + 3} aria-hidden>
          <g className={drawing.dimmed} textAnchor="middle">
            <text transform={`translate(10 ${margin + side / 2}) rotate(-90)`}>{axes[0]}</text>
            <text x={margin + side / 2} y={10}>
              {axes[1]}
            </text>
          </g>
          {shown.map((item, at) => {
            if (at % stride > 0) return null;
            const [middle, label] = [
              margin + (at + 0.5) * cell + fontSize / 3,
              fitLabel(item.label, (labelWidth * 12) / fontSize),
            ];
            return (
              <g key={at} fontSize={fontSize} opacity={item.word < 0 ? 0.6 : 1}>
                <text className={emphasis(item, selected?.rows)} x={margin - 4} y={middle} textAnchor="end">
                  {label}
                </text>
                <text
                  className={emphasis(item, selected?.columns)}
                  transform={`translate(${middle} ${margin - 4}) rotate(-90)`}
                >
                  {label}
                </text>
              </g>
            );
          })}
          <path
            d={marked.map((region) => outline(region, 0)).join('')}
            fill="none"
            stroke="var(--mantine-color-text)"
            strokeWidth={1.25}
          />
          {selected && (
            <path
              d={outline(selected, 1.5)}
              fill="none"
              stroke={selected.columns ? 'var(--mantine-primary-color-filled)' : 'var(--mantine-color-text)'}
              strokeWidth={selected.columns ? 2 : 1.25}
            />
          )}
          <ColorBar scale={scale} x={margin + side + 8} y={margin} height={Math.min(side, 140)} />
        </svg>
        <div className={classes.caption} style={{ paddingLeft: Math.min(margin, width / 5) }}>
          {caption}
        </div>
      </div>
    </div>
  );
}
