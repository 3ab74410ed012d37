import { existsSync } from 'node:fs';
import { dirname, parse, resolve } from 'node:path';
import { readerFor, UnknownFormatError } from '../../core/formats';
import { pickTensor, toCapture, type Capture } from '../../core/formats/capture';
import { rawTensor, type RawFormat } from '../../core/formats/raw';
import type { Tensor } from '../../core/tensor/tensor';
import type { Service } from './context';
import { FileSources, type FileSource } from './file-source';

/** How to read files that have no known format. A file that has one is read as that. */
export interface OpenOptions {
  raw?: RawFormat;
  /** The path of a `*.layout.yaml` file. */
  layout?: string;
}

export interface OpenCapture extends Capture {
  /** Equal for two tensors exactly where they are the same stored data, however it was reached. */
  identity(tensor: Tensor): string;
}

/** Splits `file#name` at the last '#' that leaves a path that exists, since both may hold one. */
export function splitReference(reference: string): { path: string; name?: string } {
  if (existsSync(reference)) return { path: reference };
  const marks = [...reference.matchAll(/#/g)].map(({ index }) => index);
  const at = marks.findLast((mark) => existsSync(reference.slice(0, mark))) ?? marks.at(-1);
  if (at === undefined) return { path: reference };
  return { path: reference.slice(0, at), name: reference.slice(at + 1) };
}

export class Files implements Service {
  readonly #sources = new FileSources();

  source(path: string): Promise<FileSource> {
    return this.#sources.open(resolve(path));
  }

  async open(path: string, { raw }: OpenOptions = {}): Promise<OpenCapture> {
    const source = await this.source(path);
    const reader = await readerFor(source);
    const host = {
      sibling: (name: string) => this.source(resolve(dirname(path), name)),
      unzip: () => Promise.reject(new UnknownFormatError(path)),
    };
    const listing = reader
      ? await reader.list(source, host)
      : raw && { tensors: [rawTensor(source, raw)] };
    if (!listing) throw new UnknownFormatError(source.name);
    const capture = toCapture(source.name, reader?.format ?? 'raw', listing, parse(path).name);
    const identity = ({ name }: Tensor): string =>
      JSON.stringify([source.realPath, source.stamp, capture.unnamed ? '' : name]);
    return { ...capture, identity };
  }

  /** `reference` is `file` or `file#name`. */
  async tensor(
    reference: string,
    options?: OpenOptions,
  ): Promise<{ tensor: Tensor; identity: string }> {
    const { path, name } = splitReference(reference);
    const capture = await this.open(path, options);
    const tensor = pickTensor(capture, name);
    return { tensor, identity: capture.identity(tensor) };
  }

  close(): void {
    this.#sources.close();
  }
}
