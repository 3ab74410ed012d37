import { existsSync, statSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { listFile } from '../../core/formats';
import { arrange, pickTensor, toCapture, type Capture } from '../../core/formats/capture';
import { checkLimit } from '../../core/formats/checks';
import { rawTensor } from '../../core/formats/raw';
import { isReadable, type Entry, type FormatHost, type Listing } from '../../core/formats/reader';
import type { OpenOptions } from '../../core/protocol/open-options';
import { readRange, type ByteSource } from '../../core/tensor/byte-source';
import type { Tensor } from '../../core/tensor/tensor';
import type { Service } from './context';
import { FileSources, onFile, type FileSource } from './file-source';
import type { ListedFile } from './folder';

export type { OpenOptions };

export interface OpenCapture extends Capture {
  /** Equal for two tensors exactly where they are the same stored data, however it was reached. */
  identity(tensor: Tensor): string;
  /** Every file that was opened for it. */
  sources: FileSource[];
}

const KEPT_LISTING_BYTES = 256 * 2 ** 20;
const ENTRY_BYTES = 1024;
const MAX_LAYOUT_BYTES = 2 ** 20;

/** Splits `file#name` at the last '#' that leaves a path that exists, since both may hold one. */
export function splitReference(reference: string): { path: string; name?: string } {
  if (existsSync(reference)) return { path: reference };
  const marks = [...reference.matchAll(/#/g)].map(({ index }) => index);
  const at = marks.findLast((mark) => existsSync(reference.slice(0, mark))) ?? marks.at(-1);
  if (at === undefined) return { path: reference };
  return { path: reference.slice(0, at), name: reference.slice(at + 1) };
}

const memoryBytes = (entry: Entry): number =>
  ENTRY_BYTES + (isReadable(entry) ? (entry.source.bytes?.length ?? 0) : 0);

/** Goes by the file that holds the bytes, which may be a shard of the file that was opened. */
function identityOf(tensor: Tensor, sources: FileSource[]): string {
  const { name, source, dtype, shape, byteOffset, strides, bigEndian } = tensor;
  const holds = (file: FileSource): boolean => file.realPath === source.region?.path;
  const { realPath, stamp } = sources.find(holds) ?? sources[0];
  return JSON.stringify([realPath, stamp, name, dtype, shape, byteOffset, strides, bigEndian]);
}

export class Files implements Service {
  readonly #sources = new FileSources();
  readonly #listed = new LRUCache<string, ListedFile>({
    maxSize: KEPT_LISTING_BYTES,
    sizeCalculation: ({ listing }) =>
      listing.entries.reduce((bytes, entry) => bytes + memoryBytes(entry), ENTRY_BYTES),
  });

  source(path: string): Promise<FileSource> {
    return this.#sources.open(resolve(path));
  }

  /** Opens a file or a folder. Headers are read again only where a file has changed. */
  async open(given: string, options: OpenOptions = {}): Promise<OpenCapture> {
    const path = resolve(given);
    const sources: FileSource[] = [];
    const list = async (file: string): Promise<ListedFile> => {
      const listed = await this.#list(file, options);
      sources.push(...listed.sources);
      return listed;
    };
    const { listing, identities } = onFile(path, () => statSync(path)).isDirectory()
      ? await (await import('./folder')).listFolder(path, list, (file) => this.source(file))
      : await list(path);
    const capture = toCapture(path, listing, parse(path).name);
    const identity = ({ name }: Tensor): string =>
      identities.get(capture.unnamed ? '' : name) ?? name;
    return { ...capture, identity, sources };
  }

  /** `reference` is `file` or `file#name`. */
  async tensor(
    reference: string,
    options?: OpenOptions,
  ): Promise<{ tensor: Tensor; identity: string; sources: FileSource[] }> {
    const { path, name } = splitReference(reference);
    const capture = await this.open(path, options);
    const tensor = pickTensor(capture, name);
    return { tensor, identity: capture.identity(tensor), sources: capture.sources };
  }

  close(): void {
    this.#sources.close();
    this.#listed.clear();
  }

  async #isCurrent({ sources }: ListedFile): Promise<boolean> {
    for (const { name, stamp } of sources) {
      if ((await this.source(name)).stamp !== stamp) return false;
    }
    return true;
  }

  async #list(path: string, options: OpenOptions): Promise<ListedFile> {
    const key = JSON.stringify([path, options]);
    const known = this.#listed.get(key);
    if (known && (await this.#isCurrent(known).catch(() => false))) return known;

    const sources: FileSource[] = [];
    const open = async (file: string): Promise<FileSource> => {
      const source = await this.source(file);
      sources.push(source);
      return source;
    };
    const host: FormatHost = {
      sibling: (name) => open(join(dirname(path), name)),
      unzip: async (archive) => (await import('./unzip')).unzip(archive),
      rawDtype: options.raw?.dtype,
    };
    const listing = arrange(path, await listFile(await open(path), host, rawLister(options, open)));
    const identities = new Map(
      listing.entries
        .filter(isReadable)
        .map((tensor) => [tensor.name, identityOf(tensor, sources)]),
    );
    const listed = { listing, sources, identities };
    this.#listed.set(key, listed);
    return listed;
  }
}

function rawLister(
  { raw, layout }: OpenOptions,
  open: (path: string) => Promise<ByteSource>,
): ((source: ByteSource) => Promise<Listing>) | undefined {
  if (layout === undefined) {
    return (
      raw && ((source) => Promise.resolve({ format: 'raw', entries: [rawTensor(source, raw)] }))
    );
  }
  return async (source) => {
    const { listLayout } = await import('../../core/formats/layout');
    if (typeof layout !== 'string') return listLayout(source, 'layout', layout.text);
    const file = await open(layout);
    checkLimit(file, 'bytes of layout', file.size, MAX_LAYOUT_BYTES);
    const text = new TextDecoder().decode(await readRange(file, 0, file.size));
    return listLayout(source, file.name, text);
  };
}
