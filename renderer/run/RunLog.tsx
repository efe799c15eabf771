import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { orpc } from '../api/client.ts';
import { Panel } from '../components/Page.tsx';
import { Log } from '../components/progress.tsx';
import { Loaded } from '../components/states.tsx';

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

export function RunLog({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useQuery(orpc.runs.log.queryOptions({ input: { id } }))}>
      {({ lines, output }) => (
        <Stack>
          <Panel title="Log">
            <Log
              height="50vh"
              text={
                lines.map(({ time, text }) => `${clock.format(time)}  ${text}`).join('\n') ||
                'Nothing has happened yet.'
              }
            />
          </Panel>
          {output && (
            <Panel title="Output of the trainer">
              <Log height="40vh" text={output} />
            </Panel>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
