import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors';
import { plainText } from '../../core/plain-text';
import { PACKAGE_ROOT } from '../engine/installation';
import { isInside } from '../engine/is-inside';
import { realPath } from '../engine/real-path';
import type { MainWindow } from './main-window';
import { describePath } from './paths';
import type { Settings } from './settings';

const RECENT_ENTRIES = 12;

/** Kernels, includes, cases and layouts: texts that the host reads as data and never runs. */
const PLAIN_SOURCE = /\.(wgsl|wesl|tmpl|yaml|yml)$/i;

const folderOf = (path: string): string =>
  realPath(describePath(path).kind === 'folder' ? path : dirname(path));

/** Links are not followed: a case finds its modules from where it was opened, not from its target. */
const trustFolderOf = (casePath: string): string => dirname(resolve(casePath));

/** What the user has allowed, by opening a file or by answering. The page has no say in it. */
export class Permissions {
  readonly #openedFolders = new Set<string>();
  readonly #hostQuestions = new Map<string, Promise<boolean>>();
  readonly #writableFiles = new Set<string>();

  constructor(
    readonly settings: Settings,
    readonly window: MainWindow,
  ) {
    for (const path of settings.values.recent.flat()) this.#openedFolders.add(folderOf(path));
  }

  /** The user named these files: on the command line, in a dialog or by a drop. */
  opened(paths: string[]): void {
    if (paths.length === 0) return;
    for (const path of paths) this.#openedFolders.add(folderOf(path));
    const others = this.settings.values.recent.filter((entry) => String(entry) !== String(paths));
    const recent = [paths, ...others].slice(0, RECENT_ENTRIES);
    void this.settings.update({ recent });
    this.window.send('recent', recent);
  }

  allowWrite(path: string): void {
    this.#writableFiles.add(realPath(path));
  }

  /** A case can name any file as its kernel, so a tab alone is no leave to write. */
  async confirmWrite(path: string): Promise<boolean> {
    const real = realPath(path);
    if (this.#writableFiles.has(real) || this.#isOpenedSource(real)) return true;
    const allowed = await this.window.confirm(
      `Write to ${plainText(basename(real))}?`,
      `${plainText(real)}\n\nThis is not a kernel or a case in a folder that you opened.`,
      'Write File',
    );
    if (allowed) this.allowWrite(real);
    return allowed;
  }

  /** A shipped case is trusted for its modules as shipped, not for texts that stand in for them. */
  isTrusted(casePath: string, replacedFiles: string[]): boolean {
    const folder = trustFolderOf(casePath);
    if (this.settings.values.trustedFolders.includes(folder)) return true;
    return (
      isInside(join(PACKAGE_ROOT, 'fixtures'), folder) &&
      replacedFiles.every((path) => PLAIN_SOURCE.test(path))
    );
  }

  async confirmTrust(casePath: string): Promise<boolean> {
    const trusted = await this.window.confirm(
      `Run the code that ${plainText(basename(casePath))} loads?`,
      'This case has a TypeScript module, which can do anything that you can do on this ' +
        `computer. Your answer holds for every case in this folder:\n\n${plainText(trustFolderOf(casePath))}`,
      'Trust Folder',
    );
    if (trusted) await this.trust(casePath);
    return trusted;
  }

  trust(casePath: string): Promise<void> {
    const folders = new Set(this.settings.values.trustedFolders).add(trustFolderOf(casePath));
    return this.settings.update({ trustedFolders: [...folders] });
  }

  /** The page may not send files to a machine on its own word. */
  async confirmHost(host: string): Promise<void> {
    const { remoteHosts } = this.settings.values;
    const asking =
      this.#hostQuestions.get(host) ??
      this.window
        .confirm(
          `Run on ${plainText(host)}?`,
          'Kernelscope connects with ssh, and copies the files of each case that you run to that machine.',
          'Connect',
        )
        .finally(() => this.#hostQuestions.delete(host));
    this.#hostQuestions.set(host, asking);
    if (!(await asking)) throw new InputError({ problem: `You have not allowed ${host}` });
    await this.settings.update({ remoteHosts: [...new Set(remoteHosts).add(host)] });
  }

  #isOpenedSource(real: string): boolean {
    const isHidden = (route: string) => route.split(sep).some((part) => part.startsWith('.'));
    return (
      PLAIN_SOURCE.test(real) &&
      [...this.#openedFolders].some(
        (folder) => isInside(folder, real) && !isHidden(relative(folder, real)),
      )
    );
  }
}
