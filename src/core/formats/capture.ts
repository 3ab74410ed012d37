import { InputError } from '../errors';
import { suggestName } from '../nearest-name';
import type { Tensor } from '../tensor/tensor';
import { tensorPlace } from './checks';
import { inNaturalOrder } from './natural-order';
import type { Listing, UnsupportedTensor } from './reader';

/** The tensors of one file or folder. */
export interface Capture {
  path: string;
  format: string;
  /** In the run order that the file records, else in natural order. */
  tensors: Tensor[];
  order: 'recorded' | 'natural';
  /** The file holds one tensor and no name for it, so the tensor is named after the file. */
  unnamed: boolean;
  unsupported: UnsupportedTensor[];
  /** What the reader assumed or left out, in whole sentences. */
  notes: string[];
}

export function toCapture(path: string, format: string, listing: Listing, stem: string): Capture {
  const { unsupported = [], notes = [], runOrder = [] } = listing;
  const entries = [...listing.tensors, ...unsupported];
  const names = new Set<string>();
  for (const { name } of entries) {
    if (names.has(name)) {
      throw new InputError({ file: path, problem: `two tensors are named "${name}"` });
    }
    names.add(name);
  }
  const unnamed = entries.length === 1 && names.has('');
  const position = new Map(runOrder.map((name, at) => [name, at]));
  const rank = (name: string): number => position.get(name) ?? runOrder.length;
  const arrange = <T extends { name: string }>(items: T[]): T[] =>
    inNaturalOrder(items, ({ name }) => name)
      .sort((a, b) => rank(a.name) - rank(b.name))
      .map((item) => (unnamed ? { ...item, name: stem } : item));
  return {
    path,
    format,
    tensors: arrange(listing.tensors),
    order: position.size > 0 ? 'recorded' : 'natural',
    unnamed,
    unsupported: arrange(unsupported),
    notes,
  };
}

/** The tensor of that name or, given no name, the capture's only one. */
export function pickTensor({ path, tensors, unsupported }: Capture, name?: string): Tensor {
  const entries = [...tensors, ...unsupported];
  if (name === undefined && entries.length !== 1) {
    throw new InputError({
      file: path,
      problem: `it holds ${entries.length} tensors`,
      remedy: entries[0] && `Name one after a "#", such as "#${entries[0].name}".`,
    });
  }
  const entry = entries.find((each) => name === undefined || each.name === name);
  if (!entry) {
    const names = entries.map((each) => each.name);
    const remedy = suggestName(name ?? '', names);
    throw new InputError({ file: path, problem: `no tensor is named "${name ?? ''}"`, remedy });
  }
  if ('source' in entry) return entry;
  throw new InputError({ file: path, place: tensorPlace(entry.name), problem: entry.reason });
}
