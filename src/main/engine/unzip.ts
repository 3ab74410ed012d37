import {
  fromRandomAccessReaderPromise,
  getFileNameLowLevel,
  RandomAccessReader,
  type Entry,
} from 'yauzl';
import { InputError, KernelscopeError } from '../../core/errors';
import { checkExtents, checkLimit, FORMAT_LIMITS } from '../../core/formats/checks';
import { partOf, type ByteSource } from '../../core/tensor/byte-source';
import { inflatedSource } from './inflated-source';

const [STORED, DEFLATED] = [0, 8];
const UTF8_NAMES = 0x800;
/** No deflate stream gives more bytes than this for each of its own. */
const DEFLATE_CEILING = 1032;
/** A mask or a zero tensor compresses as well as a bomb does, so only a large archive is refused. */
const BOMB = { bytes: 512 * 2 ** 20, ratio: 250 };

class SourceReader extends RandomAccessReader {
  constructor(readonly source: ByteSource) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null) => void,
  ): void {
    this.source
      .readInto(buffer.subarray(offset, offset + length), position)
      .then(() => done(null), done);
  }
}

interface Member {
  name: string;
  offset: number;
  length: number;
  entry: Entry;
}

async function readDirectory(source: ByteSource): Promise<Member[]> {
  try {
    const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
    const zip = await fromRandomAccessReaderPromise(new SourceReader(source), source.size, options);
    checkLimit(source, 'members', zip.entryCount, FORMAT_LIMITS.tensors);
    const members: Member[] = [];
    for await (const entry of zip.eachEntry()) {
      checkLimit(source, 'bytes in a name', entry.fileNameLength, FORMAT_LIMITS.nameLength);
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const name = getFileNameLowLevel(UTF8_NAMES, entry.fileNameRaw, entry.extraFields, true);
      members.push({ name, offset: fileDataStart, length: entry.compressedSize, entry });
    }
    return members;
  } catch (error) {
    if (error instanceof KernelscopeError) throw error;
    const problem = `the zip archive is truncated or damaged (${(error as Error).message})`;
    throw new InputError({ file: source.name, problem });
  }
}

function memberSource(
  archive: ByteSource,
  { name: path, offset, length, entry }: Member,
): ByteSource {
  const refusal = (problem: string): InputError =>
    new InputError({ file: archive.name, place: `member "${path}"`, problem });
  const { compressionMethod: method, uncompressedSize: size, crc32: crc } = entry;
  // Errors show a file by the last part of its path, which must stay the archive's name.
  const name = `${archive.name}#${path.replace(/[\\/]/g, '.')}`;
  if (entry.isEncrypted()) throw refusal('it is encrypted');
  if (method === STORED) return partOf(archive, name, offset, length);
  if (method !== DEFLATED) throw refusal(`compression method ${method} is not supported`);
  if (size > DEFLATE_CEILING * length) {
    throw refusal(`it declares ${size} bytes, which ${length} deflated bytes cannot hold`);
  }
  return inflatedSource({ name, archive, offset, compressedSize: length, size, crc });
}

export async function unzip(archive: ByteSource): Promise<Map<string, ByteSource>> {
  const members = await readDirectory(archive);
  checkExtents(archive, members, 'member');
  const total = members.reduce((sum, { entry }) => sum + entry.uncompressedSize, 0);
  if (total > BOMB.bytes && total > BOMB.ratio * archive.size) {
    throw new InputError({
      file: archive.name,
      problem: `${archive.size} bytes would inflate to ${total}, like a zip bomb`,
      remedy: 'If the data is real, save it without compression.',
    });
  }
  const sources = new Map<string, ByteSource>();
  for (const member of members.filter(({ name }) => !name.endsWith('/'))) {
    if (sources.has(member.name)) {
      throw new InputError({
        file: archive.name,
        problem: `two members are named "${member.name}"`,
      });
    }
    sources.set(member.name, memberSource(archive, member));
  }
  return sources;
}
