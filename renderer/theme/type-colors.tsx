import { ColorSwatch, Group } from '@mantine/core';
import { createContext, type ReactElement, use } from 'react';
import { strayTypeColor } from './palette.ts';

export const TypeColorContext = createContext(strayTypeColor);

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
