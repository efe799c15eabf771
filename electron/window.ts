import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, BrowserWindow, type Rectangle, screen } from 'electron';
import { z } from 'zod';
import { INTERFACE_FOLDER } from '../cli/server/bundle.ts';
import { APP_URL } from './security.ts';

const stateSchema = z.object({
  bounds: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
  maximized: z.boolean(),
  /** The screen that was open. */
  hash: z.string().regex(/^(#.*)?$/),
});
type WindowState = z.infer<typeof stateSchema>;

let current: BrowserWindow | undefined;

const statePath = (): string => join(app.getPath('userData'), 'window.json');

function lastState(): WindowState | undefined {
  try {
    return stateSchema.parse(JSON.parse(readFileSync(statePath(), 'utf8')));
  } catch {
    return undefined;
  }
}

function remember(window: BrowserWindow): void {
  const hash = URL.parse(window.webContents.getURL())?.hash ?? '';
  const state: WindowState = { bounds: window.getNormalBounds(), maximized: window.isMaximized(), hash };
  try {
    writeFileSync(statePath(), JSON.stringify(state));
  } catch {
    // A full disk must not keep the window from closing.
  }
}

/** Moves bounds onto the nearest display, since the one that they were on may be gone. */
function onDisplay(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea;
  const [width, height] = [Math.min(bounds.width, area.width), Math.min(bounds.height, area.height)];
  const x = Math.min(Math.max(bounds.x, area.x), area.x + area.width - width);
  const y = Math.min(Math.max(bounds.y, area.y), area.y + area.height - height);
  return { x, y, width, height };
}

function createWindow(hash?: string): void {
  const state = lastState();
  const window = new BrowserWindow({
    ...onDisplay(state?.bounds ?? { x: 80, y: 60, width: 1400, height: 900 }),
    title: 'Spanlab',
    minWidth: 960,
    minHeight: 600,
    show: false,
    webPreferences: {
      preload: join(INTERFACE_FOLDER, 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
      // The page notices that a run has ended, also while it is hidden.
      backgroundThrottling: false,
    },
  });
  window.once('ready-to-show', () => {
    if (state?.maximized) window.maximize();
    window.show();
  });
  current = window;
  window.on('close', () => remember(window)).on('closed', () => (current = undefined));
  window.on('app-command', (_event, command) => {
    if (command === 'browser-backward') navigate(-1);
    if (command === 'browser-forward') navigate(1);
  });
  void window.loadURL(APP_URL + (hash ?? state?.hash ?? ''));
}

export function appWindow(): BrowserWindow | undefined {
  return current;
}

/** Brings the app's one window to the front, and opens it as it was left if it is closed. */
export function showWindow(): void {
  if (current) current.show();
  else createWindow();
}

/** Goes to the address of a screen, or some steps through the history. */
export function navigate(to: string | number): void {
  if (current) current.webContents.send('navigate', to);
  else if (typeof to === 'string') createWindow(`#${to}`);
}
