import type { ThemeChoice } from '../../core/protocol/desktop';
import { StoredJson } from './stored-json';

interface Values {
  theme: ThemeChoice;
  size: { width: number; height: number };
  maximized: boolean;
  recent: string[][];
  trustedFolders: string[];
  remoteHosts: string[];
  /** The page's own state. Nothing here grants it anything. */
  workspace: Record<string, unknown>;
}

const DEFAULTS: Values = {
  theme: 'system',
  size: { width: 1440, height: 900 },
  maximized: false,
  recent: [],
  trustedFolders: [],
  remoteHosts: [],
  workspace: {},
};

export class Settings {
  values: Readonly<Values>;
  readonly file: StoredJson<Values>;

  constructor(path: string, problemChanged: () => void) {
    this.file = new StoredJson(path, problemChanged);
    this.values = { ...DEFAULTS, ...this.file.read() };
  }

  /** Settings that cannot be written still hold until the app quits. */
  async update(change: Partial<Values>): Promise<void> {
    this.values = { ...this.values, ...change };
    await this.file.write(this.values);
  }
}
