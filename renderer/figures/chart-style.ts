/** Props that give every recharts chart the same look: `<XAxis {...axisStyle} />`. */
export const axisStyle = {
  tick: { fontSize: 11, fill: 'var(--mantine-color-dimmed)' },
  stroke: 'var(--mantine-color-default-border)',
  tickLine: false,
} as const;

export const gridStyle = { stroke: 'var(--line-color)', vertical: false } as const;

export const tooltipStyle = {
  isAnimationActive: false,
  cursor: {
    stroke: 'var(--mantine-color-default-border)',
    fill: 'var(--mantine-color-dimmed)',
    fillOpacity: 0.1,
  },
  wrapperStyle: { zIndex: 2 },
  itemStyle: { padding: 0 },
  contentStyle: {
    padding: '6px 10px',
    fontSize: 12,
    background: 'var(--mantine-color-body)',
    border: '1px solid var(--line-color)',
    borderRadius: 6,
    boxShadow: 'var(--mantine-shadow-sm)',
  },
} as const;

/** The `label` of an x axis, whose `height` must be 36 or more. */
export function axisTitle(value: string): object {
  return { value, position: 'insideBottom', ...axisStyle.tick };
}
