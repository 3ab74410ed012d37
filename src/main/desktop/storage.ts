import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileName } from '../../core/errors';
import { plainText } from '../../core/plain-text';
import { Drafts } from './drafts';
import type { MainWindow } from './main-window';
import { Settings } from './settings';

export function isWritable(folder: string): boolean {
  const probe = join(folder, `probe-${process.pid}`);
  try {
    mkdirSync(folder, { recursive: true });
    try {
      writeFileSync(probe, '.');
    } finally {
      rmSync(probe, { force: true });
    }
    return true;
  } catch {
    return false;
  }
}

/** The settings folder, and what the user is told while it cannot be written. */
export class Storage {
  readonly settings: Settings;
  readonly drafts: Drafts;

  constructor(
    readonly folder: string,
    readonly window: MainWindow,
  ) {
    const report = (): void => window.send('storageProblem', this.problem);
    this.settings = new Settings(join(folder, 'settings.json'), report);
    this.drafts = new Drafts(join(folder, 'drafts'), report);
  }

  get problem(): string | null {
    return this.drafts.unwritten.at(0)?.problem ?? this.settings.file.problem ?? null;
  }

  async flush(): Promise<void> {
    await Promise.all([this.drafts.flush(), this.settings.file.flush()]);
  }

  /** Quitting asks nothing, unless it would lose something. */
  guardClosing(): void {
    const { browser } = this.window;
    let asking: Promise<void> | undefined;
    browser.on('close', (event) => {
      event.preventDefault();
      asking ??= this.#mayClose().then((may) => {
        asking = undefined;
        if (may) browser.destroy();
      });
    });
  }

  async #mayClose(): Promise<boolean> {
    await this.flush();
    const { problem } = this;
    if (problem === null) return true;
    const edited = this.drafts.unwritten.flatMap(({ newest }) =>
      newest ? plainText(fileName(newest.path)) : [],
    );
    const lost = [
      ...(edited.length > 0 ? [`your unsaved edits of ${edited.join(', ')}`] : []),
      ...(this.settings.file.problem ? ['changes to settings, open tabs and side B'] : []),
    ];
    if (lost.length === 0) return true;
    return this.window.confirm(
      `Quit, and lose ${lost.join(', and ')}?`,
      `They cannot be kept in ${plainText(this.folder)}: ${problem}.`,
      'Quit',
    );
  }
}
