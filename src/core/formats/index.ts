import { InputError } from '../errors';
import { readRange, type ByteSource } from '../tensor/byte-source';
import { gguf } from './gguf';
import { npy } from './npy';
import {
  startsWith,
  UnknownFormatError,
  type FormatHost,
  type FormatReader,
  type Listing,
} from './reader';
import { safetensors } from './safetensors';
import { isShardIndex, listShards } from './shards';
import { zip } from './zip';

export { UnknownFormatError } from './reader';

const HEAD_BYTES = 512;

const latin1 = (head: Uint8Array): string => String.fromCharCode(...head);

/** A pickle that is not PyTorch's is refused by this reader too, with its cause. */
const torchStream: FormatReader = {
  matches: (head, name) =>
    head[0] === 0x80 &&
    (latin1(head).includes('\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20') || /\.(pth?|pkl|ckpt)$/i.test(name)),
  list: async (source) => (await import('./torch/containers')).listTorchStream(source),
};

const BINARY_READERS = [npy, zip, gguf, torchStream, safetensors];

const shards: FormatReader = {
  matches: isShardIndex,
  list: (source, host) =>
    listShards(source, host, async (shard) => {
      const reader = await readerFor(shard, BINARY_READERS);
      if (!reader)
        throw new InputError({ file: shard.name, problem: 'this shard has no known format' });
      return reader.list(shard, host);
    }),
};

const listText = async (source: ByteSource): Promise<Listing> =>
  (await import('./text')).listText(source);

const namedText: FormatReader = {
  matches: (_, name) => /\.(csv|tsv|txt|json)$/i.test(name),
  list: listText,
};

/** Tried last, since the bytes of a raw dump can look like digits. */
const bareText: FormatReader = {
  matches: (head) =>
    /^(\xef\xbb\xbf)?[\t\n\r -~]+$/.test(latin1(head)) && /\d\s|\d[,;\]]/.test(latin1(head)),
  list: listText,
};

const READERS: readonly FormatReader[] = [...BINARY_READERS, shards, namedText];

async function readerFor(
  source: ByteSource,
  readers: readonly FormatReader[],
): Promise<FormatReader | undefined> {
  const file = source.name;
  const head = await readRange(source, 0, Math.min(source.size, HEAD_BYTES));
  if (startsWith(head, 'version https://git-lfs')) {
    const remedy = 'Fetch the data with git lfs pull.';
    throw new InputError({ file, problem: 'it is only a Git LFS pointer', remedy });
  }
  if (source.size === 0 && !/\.txt$/i.test(file))
    throw new InputError({ file, problem: 'the file is empty' });
  const reader = readers.find((each) => each.matches(head, file));
  const extension = /\.(npy|npz|gguf|pth?)$/i.exec(file)?.[0];
  if (reader || !extension) return reader;
  throw new InputError({
    file,
    problem: `it lacks the signature of a ${extension} file, so it is truncated or something else`,
    remedy: 'A raw dump needs another extension, such as .bin.',
  });
}

/** `listRaw` reads a file that has no known format. */
export async function listFile(
  source: ByteSource,
  host: FormatHost,
  listRaw?: (source: ByteSource) => Promise<Listing>,
): Promise<Listing> {
  const reader = await readerFor(source, listRaw ? READERS : [...READERS, bareText]);
  if (reader) return reader.list(source, host);
  if (listRaw) return listRaw(source);
  throw new UnknownFormatError(source.name);
}
