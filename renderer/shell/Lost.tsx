import { Button } from '@mantine/core';
import { Compass } from 'lucide-react';
import type { ReactElement } from 'react';
import { Link, useRouteError } from 'react-router';
import { Page } from '../components/Page.tsx';
import { Empty, Failure } from '../components/states.tsx';

export function NotFound(): ReactElement {
  return (
    <Empty icon={Compass} title="There is no such screen" description="The address may be cut short.">
      <Button component={Link} to="/runs">
        Go to the runs
      </Button>
    </Empty>
  );
}

export function Crash(): ReactElement {
  return (
    <Page title="This screen could not be drawn" description="Your runs and data are not affected.">
      <Failure error={useRouteError()} onRetry={() => location.reload()} />
    </Page>
  );
}
