import { Button, Group, Slider, Switch, Text } from '@mantine/core';
import { ZoomOut } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useCurveStyle, useRange } from './view.ts';

export function CurveControls({ children }: { children?: ReactNode }): ReactElement {
  const { smoothing, logarithmic } = useCurveStyle();
  const [range, setRange] = useRange();
  return (
    <Group gap="lg" mih={30}>
      <Group gap="xs">
        <Text size="sm">Smoothing</Text>
        <Slider
          thumbLabel="Smoothing"
          size="sm"
          w={130}
          max={0.99}
          step={0.01}
          defaultValue={smoothing}
          onChangeEnd={(value) => useCurveStyle.setState({ smoothing: value })}
        />
      </Group>
      <Switch
        label="Log scale"
        checked={logarithmic}
        onChange={({ target }) => useCurveStyle.setState({ logarithmic: target.checked })}
      />
      {children}
      {range ? (
        <Button
          ml="auto"
          size="xs"
          variant="default"
          leftSection={<ZoomOut size={14} />}
          onClick={() => setRange()}
        >
          Show all steps
        </Button>
      ) : (
        <Text ml="auto" size="xs" c="dimmed">
          Drag across a chart to zoom
        </Text>
      )}
    </Group>
  );
}
