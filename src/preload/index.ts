import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../core/protocol/desktop';

const bridge: Bridge = {
  engine: (method, args) => ipcRenderer.invoke('engine', method, args),
  desktop: (method, args) => ipcRenderer.invoke('desktop', method, args),
  async dropped(files) {
    // A File that the page made up has no path, so the page cannot forge the user's consent.
    const paths = files.map((file) => webUtils.getPathForFile(file)).filter(Boolean);
    await ipcRenderer.invoke('dropped', paths);
    return paths;
  },
  listen(listener) {
    ipcRenderer.on('event', (_, name: string, payload: unknown) => listener(name, payload));
  },
};

contextBridge.exposeInMainWorld('kernelscope', bridge);
