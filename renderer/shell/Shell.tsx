import { Alert, useMantineColorScheme } from '@mantine/core';
import { ModalsProvider } from '@mantine/modals';
import { useQuery } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import { Outlet, useLocation, useNavigate } from 'react-router';
import { orpc } from '../api/client.ts';
import { desktop } from '../api/desktop.ts';
import { useConnection } from '../api/queries.ts';
import { TypeColors } from '../theme/type-colors.tsx';
import classes from './Shell.module.css';
import { Sidebar } from './Sidebar.tsx';

/** Follows the native menus, and keeps them and the dialogs in the page's theme. */
function useDesktop(): void {
  const navigate = useNavigate();
  const { colorScheme } = useMantineColorScheme();
  useEffect(
    () => desktop?.onNavigate((to) => void (typeof to === 'number' ? navigate(to) : navigate(to))),
    [navigate],
  );
  useEffect(() => void desktop?.setTheme(colorScheme === 'auto' ? 'system' : colorScheme), [colorScheme]);
}

/** What keeps the whole app from working. */
function Banner(): ReactNode {
  const { lost } = useConnection();
  const fault = useQuery(orpc.settings.workspace.queryOptions({ refetchInterval: 10_000 })).data?.queueFault;
  const message = lost
    ? 'The server does not answer. Training goes on. If it was restarted, open the address that it printed.'
    : fault && `The queue cannot advance. ${fault}`;
  return (
    message && (
      <Alert className={classes.banner} color="red" variant="filled" icon={<CircleAlert />}>
        {message}
      </Alert>
    )
  );
}

/** A new screen starts at its top, and the keyboard goes on from there. */
function takeFocus(screen: HTMLElement | null): void {
  screen?.focus();
}

export function Shell(): ReactElement {
  const { pathname } = useLocation();
  useDesktop();
  return (
    <TypeColors>
      <ModalsProvider>
        <div className={classes.shell}>
          <Sidebar />
          <main key={pathname} ref={takeFocus} className={classes.main} tabIndex={-1}>
            <Outlet />
          </main>
          <Banner />
        </div>
      </ModalsProvider>
    </TypeColors>
  );
}
