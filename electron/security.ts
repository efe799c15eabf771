import { app, type IpcMainEvent, type IpcMainInvokeEvent, protocol, session } from 'electron';
import { interfaceFile } from '../cli/server/pages.ts';

const SCHEME = 'spanlab';
export const APP_URL = `${SCHEME}://app/`;

const PERMISSIONS = new Set(['notifications', 'clipboard-sanitized-write']);

/** The page has a scheme of its own, since a `file:` page may read other files. Call this before the app is ready. */
export function registerScheme(): void {
  const privileges = { standard: true, secure: true, supportFetchAPI: true, codeCache: true };
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }]);
}

/** Serves the interface, and keeps every window on it, with no permission that it does not need. */
export function confinePages(): void {
  protocol.handle(SCHEME, (request) => interfaceFile(new URL(request.url).pathname));
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) =>
    answer(PERMISSIONS.has(permission)),
  );
  session.defaultSession.setPermissionCheckHandler((_page, permission) => PERMISSIONS.has(permission));
  // The spelling checker would download dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);
  app.on('web-contents-created', (_event, page) => {
    page.setWindowOpenHandler(() => ({ action: 'deny' }));
    page.on('will-frame-navigate', (event) => {
      if (event.url.split('#')[0] !== APP_URL) event.preventDefault();
    });
  });
}

export function isFromApp({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return senderFrame?.url.startsWith(APP_URL) ?? false;
}
