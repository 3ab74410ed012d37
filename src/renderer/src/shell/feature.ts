import { shallowReactive, type Component } from 'vue';
import type { MenuName, PathEntry } from '../../../core/protocol/desktop';
import type { Finding, Result, Row } from '../../../core/protocol/result';
import type { EditorContext } from '../editor/context';
import type { TableSource } from '../stores/table';

export interface Command {
  id: string;
  title: string;
  /** Electron's accelerator syntax, such as `CmdOrCtrl+Shift+B`. */
  key?: string;
  /** While an editor or an input has the focus, the key is left to it. */
  yieldsToText?: boolean;
  menu?: MenuName;
  /** Commands of one group stand together in their menu, and groups go in ascending order. */
  group?: number;
  /** Puts the command in the tool bar. */
  button?: { icon: Component; label: string };
  enabled?: () => boolean;
  /** What it throws is shown to the user. */
  run: () => unknown;
}

/** What a centre tab of one kind shows. The component gets the tab's `props`. */
export interface View {
  kind: string;
  component: Component;
  icon?: Component;
  /** Takes the room of the table and the detail too. */
  wide?: boolean;
  /** Needs the whole width, so the table and the detail go below it. */
  resultsBelow?: boolean;
  /** Rows to show in the table, in place of the case's, while a tab of this kind is in front. */
  table?: (tabId: string) => TableSource;
  /** Whether this tab has nothing to do with the open case, whose side bar and status then go. */
  isApart?: (tabId: string) => boolean;
}

/** A tab of the detail pane, or a section of the side bar. Lower orders come first. */
export interface Panel {
  id: string;
  title: string;
  order: number;
  component: Component;
  badge?: () => string | number | undefined;
  visible?: () => boolean;
}

export type Tone = 'pass' | 'fail' | 'warn' | 'muted';

export interface Column {
  id: string;
  title: string;
  about?: string;
  order: number;
  widthPx: number;
  /** The ids of columns to hide while this one shows. `verdict` is the table's own. */
  replaces?: string[];
  /** `index` is the row's place in the result. A `pass` tone turns grey while the table is stale. */
  cell: (row: Row, index: number) => { text: string; tone?: Tone; title?: string };
  visible?: () => boolean;
}

/** A mark on the text of a file. Lines and columns count from 1. */
export interface Decoration {
  file: string;
  line: number;
  endLine?: number;
  /** CSS classes: for the whole lines, for their text, and for a mark in the gutter. */
  lineClass?: string;
  textClass?: string;
  glyphClass?: string;
  /** Plain text, shown over the gutter mark. */
  hover?: string;
  /** Plain text, shown at the end of the line. */
  after?: string;
  afterClass?: string;
  onGlyphClick?: () => void;
}

/** Takes files that were dropped, picked or named. Lower orders are asked first. */
export interface Opener {
  order: number;
  /** False passes the files on to the next opener. */
  open: (entries: PathEntry[]) => boolean | Promise<boolean>;
}

/** A further check of the current text, whose findings join the run's in the list and the editor. */
export interface Check {
  findings: Finding[];
  /** The case fails, whatever its rows say. */
  failed: boolean;
}

/** A second kernel beside the case's own. It counts in the verdict line, the strips and F8. */
export interface SecondSide {
  /** Unset until it has run on what is on screen. */
  outcome?: {
    verdict: Result['verdict'];
    summary: string;
    /** Its failing rows, by the indices of the table's. */
    failures: Map<number, Row>;
  };
}

/** What a folder under `features/` adds to the window. Its functions may read reactive state. */
export interface Feature {
  commands?: Command[];
  views?: View[];
  detailTabs?: Panel[];
  sideSections?: Panel[];
  columns?: Column[];
  openers?: Opener[];
  decorations?: (() => Decoration[])[];
  checks?: (() => Check | undefined)[];
  secondSides?: (() => SecondSide | undefined)[];
  /** Texts that the verdict depends on, beside the case's own. */
  reads?: (() => string[])[];
  statusItems?: Component[];
  /** Always mounted, for a feature's own dialogs. */
  overlays?: Component[];
  /** Modules that need Monaco itself. They load with it, after the first table. */
  editor?: (() => Promise<{ default: (context: EditorContext) => void }>)[];
}

/** Reactive, because a store may look at the list while features are still joining it. */
const features = shallowReactive<Feature[]>([]);

export function contribute(feature: Feature): void {
  features.push(feature);
}

export function contributed<Point extends keyof Feature>(point: Point): Required<Feature>[Point] {
  return features.flatMap((feature): unknown[] => feature[point] ?? []) as Required<Feature>[Point];
}

export const inOrder = <Item extends { order: number; visible?: () => boolean }>(
  items: Item[],
): Item[] => items.filter((item) => item.visible?.() ?? true).sort((a, b) => a.order - b.order);
