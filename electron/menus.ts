import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { VERSION } from '../core/version.ts';
import { SECTIONS } from '../renderer/shell/sections.ts';
import { chooseWorkspace } from './ipc.ts';
import { navigate } from './window.ts';

const isMac = process.platform === 'darwin';
const separator: Item = { type: 'separator' };

function goTo(label: string, to: string | number, accelerator: string): Item {
  return { label, accelerator, click: () => navigate(to) };
}

export function installMenus(): void {
  app.setAboutPanelOptions({ applicationName: 'Spanlab', applicationVersion: VERSION });
  const menus: Item[] = [
    {
      label: '&File',
      submenu: [
        goTo('New run', '/new', 'CmdOrCtrl+N'),
        goTo('Import a dataset', '/datasets/import', 'CmdOrCtrl+I'),
        separator,
        { label: 'Open a workspace…', accelerator: 'CmdOrCtrl+O', click: chooseWorkspace },
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        separator,
        { role: 'togglefullscreen' },
        { role: 'reload' },
        { role: 'toggleDevTools' },
      ],
    },
    {
      label: '&Go',
      submenu: [
        goTo('Back', -1, isMac ? 'Cmd+[' : 'Alt+Left'),
        goTo('Forward', 1, isMac ? 'Cmd+]' : 'Alt+Right'),
        separator,
        ...SECTIONS.map(({ label, path }, index) => goTo(label, path, `CmdOrCtrl+${index + 1}`)),
      ],
    },
  ];
  const template: Item[] = isMac
    ? [{ role: 'appMenu' }, ...menus, { role: 'windowMenu' }]
    : [...menus, { label: '&Help', submenu: [{ role: 'about' }] }];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));

  app.on('web-contents-created', (_event, page) =>
    page.on('context-menu', (_click, { isEditable, selectionText }) => {
      const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
      if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup();
    }),
  );
}
