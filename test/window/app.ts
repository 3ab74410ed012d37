import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import {
  _electron,
  test as base,
  expect as configuredExpect,
  type ElectronApplication,
  type Page,
} from '@playwright/test';
import { electronArguments, electronBinary } from '../../src/main/runtime';

export { configuredExpect as expect };

/** Benchmarks and screenshots use `App` outside the test runner, where the default is 5 seconds. */
const expect = configuredExpect.configure({ timeout: 60_000 });

export const ROOT = resolve(import.meta.dirname, '../..');

/** One sign of the shipped example, and the same with a slip. */
export const GATE = { file: 'gate.wgsl', right: 'exp(-root)', wrong: 'exp(root)' };

export interface LaunchOptions {
  files?: string[];
  size?: [width: number, height: number];
  env?: Record<string, string>;
  /** A script that starts Electron, in its place. */
  wrapper?: string;
}

/** The built app, driven as a user would drive it. */
export class App {
  /** Exceptions and console errors of the page. A test that ends with any fails. */
  errors: string[] = [];

  constructor(
    readonly electron: ElectronApplication,
    readonly page: Page,
  ) {
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  static async launch(settings: string, { files = [], size, env, wrapper }: LaunchOptions = {}) {
    const binary = electronBinary();
    if (!binary) throw new Error('Electron is missing. Run "npm run setup".');
    const electron = await _electron.launch({
      executablePath: wrapper ?? binary,
      args: [...electronArguments(binary), ROOT, ...files],
      env: {
        ...process.env,
        KERNELSCOPE_SETTINGS: settings,
        KERNELSCOPE_NODE: process.execPath,
        ...env,
      },
      colorScheme: null,
    });
    const app = new App(electron, await electron.firstWindow());
    await app.page.locator('main').waitFor();
    if (size) await app.resize(...size);
    return app;
  }

  /** The line above the table. */
  get summary() {
    return this.page.getByRole('status', { name: 'Verdict' });
  }

  get table() {
    return this.page.getByRole('grid', { name: 'Stages' });
  }

  get detail() {
    return this.page.getByRole('region', { name: 'Detail' });
  }

  get editor() {
    return this.page.locator('.monaco-editor:visible').last();
  }

  get dialog() {
    return this.page.getByRole('dialog');
  }

  tab(name: string) {
    return this.page.getByRole('tablist', { name: 'Open files' }).getByRole('tab', { name });
  }

  /** The row of the selected step whose name is, or ends in, this tensor. */
  row(tensor: string) {
    const name = this.page.locator(`.name:is([title="${tensor}"], [title$=" › ${tensor}"])`);
    return this.table.getByRole('row').filter({ has: name });
  }

  /** Waits for a finished, current result with this verdict. */
  async expectVerdict(verdict: 'pass' | 'fail' | 'error') {
    const settled = this.page.locator('[aria-label="Results"][aria-busy="false"]');
    await expect(settled.getByRole('status', { name: 'Verdict' })).toHaveText(
      new RegExp(`^\\s*${verdict}`),
    );
  }

  async resize(width: number, height: number) {
    await this.electron.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
      [width, height],
    );
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width);
  }

  /** A real drop: Chromium hands the page these files or folders, with their paths. */
  async drop(...files: string[]) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
    await session.detach();
  }

  /** Picks the first item that matches, from the list that is open. */
  async pick(text: string) {
    await this.dialog.getByRole('combobox').fill(text);
    await expect(this.dialog.getByRole('option').first()).toContainText(text, { ignoreCase: true });
    await this.page.keyboard.press('Enter');
  }

  /** Runs a command from the palette. */
  async command(title: string) {
    await expect(this.dialog).toHaveCount(0);
    await this.page.keyboard.press('ControlOrMeta+Shift+P');
    await this.pick(title);
  }

  /** Opens one of the case's texts in the editor. */
  async openFile(name: string) {
    await this.page.keyboard.press('ControlOrMeta+P');
    await this.pick(name);
    await expect(this.editor.getByRole('textbox', { name: `Text of ${name}` })).toBeFocused();
  }

  /** Selects the first occurrence of a one-line text in the editor, with its Find box. */
  async select(text: string) {
    const { keyboard } = this.page;
    await this.editor.locator('.native-edit-context').first().focus();
    await keyboard.press('ControlOrMeta+Home');
    await keyboard.press('ControlOrMeta+F');
    // Monaco selects a match only when the text in the box changes.
    for (const typed of ['', text])
      await this.editor.getByRole('textbox', { name: 'Find', exact: true }).fill(typed);
    await expect(this.editor.locator('.matchesCount')).toHaveText(/^1 of/);
    await keyboard.press('Escape');
  }

  /** Replaces the first occurrence of a one-line text, as one step of the undo history. */
  async edit(from: string, to: string) {
    await this.select(from);
    await this.paste(to);
  }

  async breakGate() {
    await this.openFile(GATE.file);
    await this.edit(GATE.right, GATE.wrong);
  }

  async paste(pasted: string) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      document.activeElement?.dispatchEvent(
        new ClipboardEvent('paste', { clipboardData, bubbles: true }),
      );
    }, pasted);
  }

  /** Answers the native dialogs from now on: the paths to pick, the path to save to, yes or no. */
  async answerDialogs(answers: { open?: string[]; save?: string; confirm?: boolean }) {
    await this.electron.evaluate(({ dialog }, { open, save, confirm }) => {
      globalThis.questions ??= [];
      dialog.showOpenDialog = async () => ({ canceled: !open, filePaths: open ?? [] });
      dialog.showSaveDialog = async () => ({ canceled: !save, filePath: save ?? '' });
      dialog.showMessageBox = async (_, { message, detail }) => {
        globalThis.questions.push(`${message} ${detail}`);
        return { response: confirm ? 0 : 1, checkboxChecked: false };
      };
    }, answers);
  }

  /** The native yes-or-no questions that were asked since `answerDialogs` was first called. */
  questions(): Promise<string[]> {
    return this.electron.evaluate(() => globalThis.questions);
  }

  async setTheme(theme: 'light' | 'dark') {
    await this.electron.evaluate(
      ({ nativeTheme }, source) => (nativeTheme.themeSource = source),
      theme,
    );
    await this.page.waitForFunction(
      (name) => matchMedia(`(prefers-color-scheme: ${name})`).matches,
      theme,
    );
  }

  async settle() {
    await expect(this.page.locator('[aria-busy="true"]')).toHaveCount(0);
    // Charts and tiles have no event for having been drawn.
    await this.page.waitForTimeout(500);
  }

  async screenshot(path: string, theme?: 'light' | 'dark') {
    if (theme) await this.setTheme(theme);
    await this.page.mouse.move(0, 0);
    await this.settle();
    await this.page.screenshot({ path });
  }
}

/** `scratch` is an empty folder. Every `launch` of one test shares one settings folder. */
export const test = base.extend<{
  scratch: string;
  launch: (options?: LaunchOptions) => Promise<App>;
}>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern for dependencies.
  async scratch({}, use) {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kernelscope é ')));
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },
  async launch({ scratch }, use, info) {
    const apps: App[] = [];
    await use(async (options) => {
      apps.push(await App.launch(join(scratch, '.settings'), options));
      return apps[apps.length - 1];
    });
    if (info.status !== info.expectedStatus) {
      // A question about quitting would hold up the close.
      await apps
        .at(-1)
        ?.answerDialogs({ confirm: true })
        .catch(() => undefined);
      await apps
        .at(-1)
        ?.page.screenshot({ path: info.outputPath('failure.png'), timeout: 5000 })
        .catch(() => undefined);
    }
    for (const { electron } of apps) await electron.close().catch(() => undefined);
    expect(apps.flatMap(({ errors }) => errors)).toEqual([]);
  },
});
