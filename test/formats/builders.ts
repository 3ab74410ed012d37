import { crc32, deflateRawSync } from 'node:zlib';

/** Little-endian fields, each `[bytes, value]`, or text or bytes as they are. */
export const pack = (...fields) =>
  Buffer.concat(
    fields.map((field) => {
      if (!Array.isArray(field)) return Buffer.from(field, 'latin1');
      const bytes = Buffer.alloc(8);
      bytes.writeBigUInt64LE(BigInt(field[1]));
      return bytes.subarray(0, field[0]);
    }),
  );

export function npyFile(descr, shape, data, fortran = false) {
  const order = fortran ? 'True' : 'False';
  const header = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape.map((size) => `${size},`).join(' ')}), }\n`;
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  return pack('\x93NUMPY\x01\x00', [2, header.length], header, bytes);
}

export function safetensorsFile(header, data) {
  const text = Buffer.from(JSON.stringify(header));
  return pack([8, text.length], text, data);
}

export const ggufText = (text) => pack([8, text.length], text);

export function ggufFile(tensors, data, keys = []) {
  const infos = tensors.map(({ name, sizes, type, offset }) =>
    pack(
      ggufText(name),
      [4, sizes.length],
      ...sizes.map((size) => [8, size]),
      [4, type],
      [8, offset],
    ),
  );
  const header = pack('GGUF', [4, 3], [8, tensors.length], [8, keys.length], ...keys, ...infos);
  return pack(header, Buffer.alloc(-header.length & 31), data);
}

/** A member may lie about its `size`, `crc` or `offset`. */
export function zipFile(members) {
  const [locals, directory] = [[], []];
  let at = 0;
  for (const {
    name,
    data,
    deflate,
    size = data.length,
    crc = crc32(data),
    offset = at,
  } of members) {
    const stored = deflate ? deflateRawSync(data, { level: 1 }) : data;
    const common = pack(
      [2, 20],
      [2, 0],
      [2, deflate ? 8 : 0],
      [4, 0],
      [4, crc],
      [4, stored.length],
      [4, size],
      [2, name.length],
      [2, 0],
    );
    locals.push(pack('PK\x03\x04', common, name, stored));
    directory.push(pack('PK\x01\x02', [2, 20], common, [6, 0], [4, 0], [4, offset], name));
    at += locals.at(-1).length;
  }
  const count = [2, members.length];
  const end = pack(
    'PK\x05\x06',
    [4, 0],
    count,
    count,
    [4, pack(...directory).length],
    [4, at],
    [2, 0],
  );
  return pack(...locals, ...directory, end);
}
