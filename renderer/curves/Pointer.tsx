import { ColorSwatch, Group, Paper, Portal, Text } from '@mantine/core';
import { type KeyboardEvent, type PointerEvent, type ReactElement, useState } from 'react';
import type { Plot } from '../figures/plot.ts';
import { formatCount } from '../format.ts';
import type { MetricLook } from './metrics.ts';
import { pointNear, type Range, type Series } from './series.ts';

interface PointerProps {
  plot: Plot;
  series: Series[];
  look: MetricLook;
  domain: Range;
  onZoom: (range?: Range) => void;
}

/** A shorter drag is a click. */
const LEAST_DRAG = 0.01;
const KEY_MOVES = 40;

/** Reads values under the pointer or the arrow keys, and zooms by a drag or by + and −. */
export function Pointer({
  plot: { area, x, y },
  series,
  look,
  domain: [from, to],
  onZoom,
}: PointerProps): ReactElement {
  const [cursor, setCursor] = useState<{ step: number; box: DOMRect }>();
  const [dragStart, setDragStart] = useState<number>();

  const span = to - from;
  const moveTo = (step: number, box: DOMRect): void =>
    setCursor({ step: Math.min(Math.max(step, from), to), box });
  // A press and a release read their own place, since the move before them may not have been drawn yet.
  const stepAt = ({ clientX, currentTarget }: PointerEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return from + (span * (clientX - left)) / width;
  };
  const zoom = (a: number, b: number): void =>
    onZoom([Math.floor(Math.max(from, Math.min(a, b))), Math.ceil(Math.min(to, Math.max(a, b)))]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = cursor?.step ?? from;
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && !event.altKey)
      moveTo(step + (move * span) / KEY_MOVES, event.currentTarget.getBoundingClientRect());
    if (event.key === '+') zoom(step - span / 4, step + span / 4);
    if (event.key === '-' || event.key === 'Escape') onZoom();
  };

  const readings = series.flatMap((line) => {
    const point = cursor && line.kind === 'main' && pointNear(line.points, cursor.step);
    return point && point[1] !== null && Number.isFinite(y(point[1]))
      ? [{ ...line, step: point[0], value: point[1] }]
      : [];
  });
  const band = (a: number, b: number): object => ({
    x: x(Math.min(a, b)),
    width: Math.abs(x(a) - x(b)) || 1,
    y: area.y,
    height: area.height,
  });
  return (
    <g data-no-export>
      {cursor && (
        <rect
          {...band(cursor.step, dragStart ?? cursor.step)}
          fill="var(--mantine-color-dimmed)"
          opacity={dragStart === undefined ? 0.6 : 0.15}
        />
      )}
      {readings.map(({ key, color, step, value }) => (
        <circle
          key={key}
          cx={x(step)}
          cy={y(value)}
          r={3.5}
          fill={color}
          stroke="var(--mantine-color-body)"
        />
      ))}
      <rect
        {...area}
        fill="transparent"
        cursor="crosshair"
        role="application"
        aria-label={`${look.title}. Arrow keys read values, plus zooms in and minus out.`}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onPointerMove={(event) => moveTo(stepAt(event), event.currentTarget.getBoundingClientRect())}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDragStart(stepAt(event));
        }}
        onPointerUp={(event) => {
          const step = stepAt(event);
          if (dragStart !== undefined && Math.abs(step - dragStart) > LEAST_DRAG * span)
            zoom(dragStart, step);
          setDragStart(undefined);
        }}
        onDoubleClick={() => onZoom()}
        onPointerLeave={() => setCursor(undefined)}
        onBlur={() => setCursor(undefined)}
      />
      {cursor && readings.length > 0 && (
        <Readings readings={readings} look={look} box={cursor.box} share={(cursor.step - from) / span} />
      )}
    </g>
  );
}

interface ReadingsProps {
  readings: (Series & { step: number; value: number })[];
  look: MetricLook;
  box: DOMRect;
  /** How far along the chart the cursor is, from 0 to 1. */
  share: number;
}

function Readings({ readings, look, box, share }: ReadingsProps): ReactElement {
  const place = {
    top: box.top,
    left: box.left + share * box.width,
    translate: share > 0.5 ? 'calc(-100% - 12px)' : '12px',
  };
  return (
    <Portal>
      <Paper
        role="status"
        pos="fixed"
        withBorder
        shadow="sm"
        px={10}
        py={6}
        w="max-content"
        style={{ ...place, zIndex: 200, pointerEvents: 'none' }}
      >
        {readings
          .toSorted((a, b) => b.value - a.value)
          .map(({ key, label, color, step, value }) => (
            <Group key={key} gap={8} wrap="nowrap">
              <ColorSwatch color={color} size={8} withShadow={false} />
              <Text size="xs" truncate maw={220} flex={1}>
                {label}
              </Text>
              <Text size="xs" fw={600}>
                {look.format(value)}
              </Text>
              <Text size="xs" c="dimmed">
                step {formatCount(step)}
              </Text>
            </Group>
          ))}
      </Paper>
    </Portal>
  );
}
