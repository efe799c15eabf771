import { Badge, Tooltip } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Difference, Verdict } from '../../core/evaluation/results.ts';
import { MIN_ENTITIES, MIN_SEEDS } from '../../core/evaluation/significance.ts';
import { formatDifference, formatInterval, formatP, VERDICTS } from '../../core/evaluation/tables.ts';

export const VERDICT_COLORS: Record<Verdict, string> = {
  better: 'teal',
  worse: 'red',
  unclear: 'gray',
  'few-seeds': 'gray',
  'few-entities': 'gray',
};

export function describeDifference({ f1, test, verdict }: Difference): string {
  const difference = `${formatDifference(f1)} F1`;
  if (test) {
    return `${difference}, 95% interval ${formatInterval(test)}, p ${formatP(test.adjustedP)}: ${VERDICTS[verdict]}.`;
  }
  const need =
    verdict === 'few-seeds' ? `${MIN_SEEDS} finished seeds on each side` : `${MIN_ENTITIES} gold entities`;
  return `${difference}. A verdict needs ${need}.`;
}

export function VerdictBadge({ difference }: { difference: Difference }): ReactElement {
  const { verdict, test } = difference;
  return (
    <Tooltip label={describeDifference(difference)}>
      <Badge color={VERDICT_COLORS[verdict]} variant={test ? 'light' : 'default'} miw="max-content">
        {VERDICTS[verdict]}
      </Badge>
    </Tooltip>
  );
}
