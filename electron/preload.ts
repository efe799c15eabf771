import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CONNECT, type Desktop } from '../renderer/api/desktop.ts';

const desktop: Desktop = {
  chooseFolder: () => ipcRenderer.invoke('chooseFolder'),
  pathOf: (file) => webUtils.getPathForFile(file),
  saveFile: (name, bytes) => ipcRenderer.invoke('saveFile', name, bytes),
  showInFolder: (path) => ipcRenderer.invoke('showInFolder', path),
  setTheme: (theme) => ipcRenderer.invoke('setTheme', theme),
  chooseWorkspace: () => ipcRenderer.invoke('chooseWorkspace'),
  onNavigate(listener) {
    const forward = (_event: unknown, to: string | number): void => listener(to);
    ipcRenderer.on('navigate', forward);
    return () => void ipcRenderer.off('navigate', forward);
  },
};

contextBridge.exposeInMainWorld('desktop', desktop);

// A port cannot cross the context bridge, so the page posts it.
window.addEventListener('message', (event) => {
  if (event.source === window && event.data === CONNECT)
    ipcRenderer.postMessage(CONNECT, null, [...event.ports]);
});
