import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import type { DesktopEvents } from '../../core/protocol/desktop';
import { PACKAGE_ROOT } from '../engine/installation';
import { PAGE_ORIGIN } from './security';
import type { Settings } from './settings';

/** A page that dies again this soon after a reload would only keep dying. */
const CRASH_LOOP_MS = 2000;

export class MainWindow {
  #browser?: BrowserWindow;
  /** Files wait here until a page asks for its session. Null while a page is listening. */
  #waiting: string[] | null = [];

  get browser(): BrowserWindow {
    if (!this.#browser) throw new Error('The window is not open.');
    return this.#browser;
  }

  create(settings: Settings): void {
    const { theme, size, maximized } = settings.values;
    nativeTheme.themeSource = theme;
    const browser = new BrowserWindow({
      title: 'Kernelscope',
      icon: join(PACKAGE_ROOT, 'packaging', 'icon.png'),
      ...size,
      minWidth: 900,
      minHeight: 560,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
      webPreferences: {
        preload: join(PACKAGE_ROOT, 'out', 'preload', 'index.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        // The scripts never change, so their compiled code is kept from the first launch on.
        v8CacheOptions: 'bypassHeatCheck',
      },
    });
    this.#browser = browser;
    if (maximized) browser.maximize();
    browser.on('close', () => {
      const { width, height } = browser.getNormalBounds();
      void settings.update({ size: { width, height }, maximized: browser.isMaximized() });
    });

    const load = () => void browser.loadURL(`${PAGE_ORIGIN}/index.html`).catch(console.error);
    let crashedAt = -Infinity;
    browser.webContents.on('render-process-gone', () => {
      this.#waiting ??= [];
      const delayMs = Math.max(0, crashedAt + CRASH_LOOP_MS - performance.now());
      crashedAt = performance.now();
      setTimeout(() => browser.isDestroyed() || load(), delayMs);
    });
    load();
  }

  send<Name extends keyof DesktopEvents>(name: Name, payload: DesktopEvents[Name]): void {
    if (this.#waiting || this.browser.isDestroyed()) return;
    this.browser.webContents.send('event', name, payload);
  }

  open(paths: string[]): void {
    if (this.#waiting) return void this.#waiting.push(...paths);
    if (this.browser.isDestroyed()) return;
    if (this.browser.isMinimized()) this.browser.restore();
    this.browser.focus();
    this.send('open', paths);
  }

  takeWaitingPaths(): string[] {
    const paths = this.#waiting ?? [];
    this.#waiting = null;
    return paths;
  }

  /** A question that the page can neither answer nor restyle. The default is no. */
  async confirm(message: string, detail: string, yes: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(this.browser, {
      type: 'warning',
      title: 'Kernelscope',
      message,
      detail,
      buttons: [yes, 'Cancel'],
      defaultId: 1,
      cancelId: 1,
    });
    return response === 0;
  }
}
