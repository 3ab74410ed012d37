import { DTYPES, isDtype } from '../../dtypes';
import { dataView } from '../../dtypes/typed-view';
import { InputError } from '../../errors';
import { readRange, type ByteSource } from '../../tensor/byte-source';
import { checkFits, checkLimit, FORMAT_LIMITS, readHeader } from '../checks';
import { startsWith, type Listing } from '../reader';
import { listRecords, typeName, type Storage } from './entries';
import type { StorageRecord } from './records';
import { PickleReader, unpickle } from './unpickle';

/** The form since PyTorch 1.6: a zip with `data.pkl` and one member for each storage. */
export async function listTorchArchive(
  source: ByteSource,
  members: Map<string, ByteSource>,
  folder: string,
): Promise<Listing> {
  const read = async (name: string): Promise<Uint8Array> => {
    const member = members.get(folder + name);
    return member ? readHeader(member, 0, member.size) : new Uint8Array();
  };
  const root = unpickle(new PickleReader(source.name, await read('data.pkl')));
  const storage = (key: string): Storage | undefined => {
    const member = members.get(`${folder}data/${key}`);
    return member && { source: member, offset: 0, length: member.size };
  };
  const bigEndian = startsWith(await read('byteorder'), 'big');
  return listRecords({ source, storage, bigEndian }, root);
}

/** The bytes of an element, in the storages of types that are not decoded. */
const OTHER_WIDTHS = new Map(
  Object.entries({
    complex64: 8,
    complex128: 16,
    QInt32Storage: 4,
    QInt8Storage: 1,
    QUInt8Storage: 1,
  }),
);

/** The older form: five pickles in a row, then each storage behind its element count. */
export async function listTorchStream(source: ByteSource): Promise<Listing> {
  const head = await readRange(source, 0, Math.min(source.size, FORMAT_LIMITS.headerBytes));
  const reader = new PickleReader(source.name, head);
  const records: StorageRecord[] = [];
  const [, , , root, keys] = Array.from({ length: 5 }, () => unpickle(reader, records));
  const types = new Map(records.map(({ key, type }) => [key, typeName(type)]));
  const order: unknown[] = Array.isArray(keys) ? keys : [];
  checkLimit(source, 'storages', order.length, FORMAT_LIMITS.tensors);
  const storages = new Map<unknown, Storage>();
  let offset = reader.position;
  for (let at = 0; at < order.length; at++) {
    const type = types.get(order[at]) ?? '';
    const width = isDtype(type) ? DTYPES[type].blockBytes : OTHER_WIDTHS.get(type);
    if (!width)
      throw new InputError({ file: source.name, problem: `storage ${at} has no known type` });
    const length =
      width * Number(dataView(await readHeader(source, offset, 8)).getBigUint64(0, true));
    checkFits(source, `storage ${at}`, offset + 8, length);
    storages.set(order[at], { source, offset: offset + 8, length });
    offset += 8 + length;
  }
  return listRecords({ source, storage: (key) => storages.get(key), bigEndian: false }, root);
}
