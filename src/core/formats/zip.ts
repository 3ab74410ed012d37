import { InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import { npy } from './npy';
import {
  startsWith,
  storedOrder,
  type Entry,
  type FormatHost,
  type FormatReader,
  type Listing,
} from './reader';

async function listNpz(members: Map<string, ByteSource>, host: FormatHost): Promise<Listing> {
  const entries: Entry[] = [];
  const notes = new Set<string>();
  for (const [path, member] of members) {
    if (!path.endsWith('.npy') || path.startsWith('__MACOSX/')) {
      notes.add(`"${path}" is not a .npy file, and is left out.`);
      continue;
    }
    const listing = await npy.list(member, host);
    for (const entry of listing.entries) {
      entries.push({ ...entry, name: path.slice(0, -4) + (entry.name && `/${entry.name}`) });
    }
    listing.notes?.forEach((note) => notes.add(note));
  }
  return { format: 'npz', entries, notes: [...notes], runOrder: storedOrder(entries) };
}

/** .npz and PyTorch files are both zip archives, so their members tell them apart. */
export const zip: FormatReader = {
  matches: (head) => startsWith(head, 'PK\x03\x04') || startsWith(head, 'PK\x05\x06'),
  async list(source, host) {
    const members = await host.unzip(source);
    const pickle = [...members.keys()].find((path) => /^[^/]*\/data\.pkl$/.test(path));
    if (pickle) {
      const { listTorchArchive } = await import('./torch/containers');
      return listTorchArchive(source, members, pickle.replace(/data\.pkl$/, ''));
    }
    const listing = await listNpz(members, host);
    if (listing.entries.length > 0 || members.size === 0) return listing;
    throw new InputError({
      file: source.name,
      problem: 'this zip archive holds neither .npy files nor a PyTorch pickle',
    });
  },
};
