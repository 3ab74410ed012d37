import { countOf } from './number-text';
import type { Finding, Result } from './result';
import type { RunRequest } from './run';

/** What a lock file records of one entry point. Sizes are in bytes. */
export interface Pin {
  /** A hash of the code that it reaches, blind to comments, spacing and the order of declarations. */
  code: string;
  workgroupSize: number[];
  workgroupBytes: number;
  privateArrayBytes: number;
  /** Such as `0.1 storage read x: array<f32>`. */
  bindings: string[];
  features: string[];
}

/** `added-only` lets new entry points through, and `resources-only` changes to code alone. */
export type PinMode = 'exact' | 'added-only' | 'resources-only';

export interface PinsRequest {
  /** The entry points that these launch, with their defines and overrides. */
  cases: RunRequest[];
  /** Every entry point of these files, with `defines`. */
  kernels?: string[];
  defines?: Record<string, string>;
  /** The absolute path of the lock file, which need not exist. */
  lock: string;
  mode?: PinMode;
  texts?: Record<string, string>;
}

export interface PinnedEntry {
  /** `file#entry`, with the file relative to the lock, and then its defines and overrides. */
  name: string;
  status: 'same' | 'added' | 'removed' | 'changed';
  /** Whether the mode lets this status through. */
  passes: boolean;
  /** As it is now, or for a removed one as it was pinned. */
  pin: Partial<Pin>;
  /** Such as `workgroupBytes: 256 → 512`. */
  changes: string[];
  /** Why a browser with WebGPU's default limits would not run it. */
  beyondDefaults: string[];
  file?: string;
  line?: number;
}

export interface PinsReport {
  version: 1;
  verdict: Result['verdict'];
  entries: PinnedEntry[];
  findings: Finding[];
}

export interface PinsApi {
  /** `text` is a lock file that pins what is there now. Needs no device, and never rejects. */
  pins(request: PinsRequest): Promise<{ report: PinsReport; text?: string }>;
}

export const lockOfCase = (path: string): string =>
  `${path.replace(/(\.case)?\.(ya?ml|wgsl)$/i, '')}.pins.yaml`;

/** `12 entry points: 11 same, 1 changed.` */
export function pinCounts({ entries }: PinsReport): string {
  const counts = ['same', 'added', 'removed', 'changed'].flatMap((status) => {
    const count = entries.filter((entry) => entry.status === status).length;
    return count > 0 ? [`${count} ${status}`] : [];
  });
  return `${countOf(entries.length, 'entry point')}: ${counts.join(', ')}.`;
}
