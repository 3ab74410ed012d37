import { InputError } from '../errors';
import { suggestName } from '../nearest-name';
import type { Tensor } from '../tensor/tensor';
import { checkLimit, FORMAT_LIMITS, tensorPlace } from './checks';
import { inNaturalOrder } from './natural-order';
import { isReadable, type Entry, type Listing, type UnsupportedTensor } from './reader';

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

/** Checks the names, and sorts the entries. `runOrder` stays only if it names some of them. */
export function arrange(path: string, listing: Listing): Listing {
  const { entries, runOrder = [] } = listing;
  const source = { name: path };
  checkLimit(source, 'tensors', entries.length, FORMAT_LIMITS.tensors);
  const names = new Set<string>();
  for (const { name } of entries) {
    checkLimit(source, 'characters in a name', name.length, FORMAT_LIMITS.nameLength);
    if (names.has(name)) {
      throw new InputError({ file: path, problem: `two tensors are named "${name}"` });
    }
    names.add(name);
  }
  const recorded = [...new Set(runOrder)].filter((name) => names.has(name));
  const position = new Map(recorded.map((name, at) => [name, at]));
  const rank = ({ name }: Entry): number => position.get(name) ?? position.size;
  return {
    ...listing,
    entries: inNaturalOrder(entries, ({ name }) => name).sort((a, b) => rank(a) - rank(b)),
    runOrder: recorded.length > 0 ? recorded : undefined,
  };
}

export const isUnnamed = (entries: readonly Entry[]): boolean =>
  entries.length === 1 && entries[0].name === '';

/** `listing` comes from `arrange`. */
export function toCapture(path: string, listing: Listing, stem: string): Capture {
  const { entries, runOrder } = listing;
  const unnamed = isUnnamed(entries);
  const named = unnamed ? [{ ...entries[0], name: stem }] : entries;
  return {
    path,
    format: listing.format,
    tensors: named.filter(isReadable),
    order: runOrder ? 'recorded' : 'natural',
    unnamed,
    unsupported: named.filter((entry) => 'reason' in entry),
    notes: listing.notes ?? [],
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
  if (isReadable(entry)) return entry;
  throw new InputError({ file: path, place: tensorPlace(entry.name), problem: entry.reason });
}
