import { ColorSwatch, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { createContext, type ReactElement, type ReactNode, use, useMemo } from 'react';
import { orpc } from '../api/client.ts';
import { assignTypeColors, strayTypeColor } from './palette.ts';

const TypeColorContext = createContext(strayTypeColor);

/** Colours the types of the workspace's datasets and runs. `adding` gives other types the colours that importing them would. */
export function TypeColors({
  adding = [],
  children,
}: {
  adding?: string[];
  children: ReactNode;
}): ReactElement {
  const { data: datasets } = useQuery(orpc.datasets.list.queryOptions({ staleTime: Infinity }));
  const { data: ofRuns = [] } = useQuery(orpc.runs.typeSets.queryOptions({ staleTime: Infinity }));
  const known = datasets?.toSorted((a, b) => a.created - b.created).map(({ types }) => types) ?? [];
  // As text, so that the colours change only when the types do.
  const types = JSON.stringify([...known, ...ofRuns, [...new Set(adding)]]);
  const typeColor = useMemo(() => {
    const colors = assignTypeColors(JSON.parse(types));
    return (type: string) => colors.get(type) ?? strayTypeColor(type);
  }, [types]);
  return <TypeColorContext value={typeColor}>{children}</TypeColorContext>;
}

/** The colour of an entity type, as `#rrggbb`. It is the same on every screen and in both themes. */
export function useTypeColor(): (type: string) => string {
  return use(TypeColorContext);
}

export function TypeLabel({ type }: { type: string }): ReactElement {
  return (
    <Group component="span" display="inline-flex" gap={6} wrap="nowrap">
      <ColorSwatch component="span" color={useTypeColor()(type)} size={10} radius={3} withShadow={false} />
      {type}
    </Group>
  );
}
