import type { Progress } from './engine';
import type { Finding } from './result';

/** A text with LF line ends and no BOM. Saving gives the file its own back. */
export interface TextFile {
  /** Null where the file does not exist. */
  text: string | null;
  /** Part of the installation, which is never written. */
  shipped: boolean;
  changedAtMs: number;
  /** With links followed. */
  realPath: string;
}

export interface Draft {
  path: string;
  text: string;
  /** What the file held when the edit began. */
  base: string | null;
}

/** `changed`: the file no longer holds the draft's base. Only `saved` wrote anything. */
export type SaveOutcome = 'saved' | 'declined' | 'changed' | 'shipped';

export interface PathEntry {
  path: string;
  kind: 'file' | 'folder' | 'missing';
}

export interface Session {
  /** Files from the command line, until a page has taken them. */
  paths: string[];
  workspace: Record<string, unknown>;
  drafts: Draft[];
  /** Newest first. Files that were opened together are one entry. */
  recent: string[][];
  /** Why drafts or settings cannot be written. They are held in memory, and tried again. */
  storageProblem: string | null;
}

export type MenuName = 'File' | 'Edit' | 'View' | 'Go' | 'Run' | 'Tools' | 'Help';

export interface MenuEntry {
  id: string;
  label: string;
  menu: MenuName;
  /** A separator stands between groups. */
  group: number;
  accelerator?: string;
  enabled: boolean;
}

export interface FileFilter {
  name: string;
  extensions: string[];
}

export interface PickRequest {
  title: string;
  pick: 'file' | 'files' | 'folder';
  filters?: FileFilter[];
}

export interface ExportRequest {
  /** A file name or a whole path to propose. The user decides. */
  name: string;
  contents: string | Uint8Array;
  filters?: FileFilter[];
}

export interface CopyRequest {
  case: string;
  /** The case's kernels and captures. Those outside the installation stay where they are. */
  files: string[];
  /** Edited texts by installed path. */
  texts: Record<string, string>;
}

export type ThemeChoice = 'system' | 'light' | 'dark';

/** What the window can ask of the desktop process. */
export interface Desktop {
  session(): Promise<Session>;
  keepWorkspace(workspace: Record<string, unknown>): Promise<void>;
  keepDraft(draft: Draft): Promise<void>;
  dropDraft(path: string): Promise<void>;
  readText(path: string): Promise<TextFile>;
  /** Atomic. Asks the user first for anything but a kernel or case in a folder that they opened. */
  saveText(draft: Draft): Promise<SaveOutcome>;
  /** Asks where to write, and gives that path or null. */
  exportFile(request: ExportRequest): Promise<string | null>;
  /** Asks for a folder, and gives each copied file's new path, or null. */
  copyExample(request: CopyRequest): Promise<Record<string, string> | null>;
  pickPaths(request: PickRequest): Promise<string[]>;
  describePaths(paths: string[]): Promise<PathEntry[]>;
  /** Replaces the watched set. A newcomer that was written since it was read is reported at once. */
  watch(readAtMs: Record<string, number>): Promise<void>;
  /** Asks whether the modules of this case's folder may run, and remembers a yes. */
  askTrust(casePath: string): Promise<boolean>;
  forgetTrust(): Promise<void>;
  setMenu(entries: MenuEntry[]): Promise<void>;
  setTheme(theme: ThemeChoice): Promise<void>;
  copyText(text: string): Promise<void>;
}

export interface DesktopEvents {
  command: string;
  open: string[];
  recent: string[][];
  storageProblem: string | null;
  fileChanged: string;
  progress: Progress;
}

/** A thrown error keeps only its message across IPC, so a failure travels as its findings. */
export type Reply = { value: unknown } | { findings: Finding[] };

/** `window.kernelscope`: all that the page can reach. */
export interface Bridge {
  engine(method: string, args: unknown[]): Promise<Reply>;
  desktop(method: string, args: unknown[]): Promise<Reply>;
  /** The paths of dropped files, which only a real drop can produce. */
  dropped(files: File[]): Promise<string[]>;
  listen(listener: (name: string, payload: unknown) => void): void;
}
