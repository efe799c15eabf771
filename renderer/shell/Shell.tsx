import { Alert, useMantineColorScheme } from '@mantine/core';
import { ModalsProvider } from '@mantine/modals';
import { Unplug } from 'lucide-react';
import { type ReactElement, useEffect, useLayoutEffect, useRef } from 'react';
import { Outlet, useLocation, useNavigate } from 'react-router';
import { desktop } from '../api/desktop.ts';
import { useConnection } from '../api/queries.ts';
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

export function Shell(): ReactElement {
  const { lost } = useConnection();
  const { pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  useDesktop();
  // A new screen starts at its top, and the keyboard goes on from there.
  useLayoutEffect(() => {
    main.current!.scrollTo(0, 0);
    if (!main.current!.contains(document.activeElement)) main.current!.focus();
  }, [pathname]);

  return (
    <ModalsProvider>
      <div className={classes.shell}>
        <Sidebar />
        <main ref={main} className={classes.main} tabIndex={-1}>
          <Outlet />
        </main>
        {lost && (
          <Alert className={classes.lost} color="red" variant="filled" icon={<Unplug />}>
            The server does not answer. Training goes on. If it was restarted, open the address that it
            printed.
          </Alert>
        )}
      </div>
    </ModalsProvider>
  );
}
