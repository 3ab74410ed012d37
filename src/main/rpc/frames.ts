import type { Readable, Writable } from 'node:stream';

import { Decoder, Encoder } from 'cbor-x/index-no-eval';

const LENGTH_BYTES = 4;
/** A frame starts with these bytes, so that a login banner or a stray print is not read as a length. */
const MAGIC = Buffer.from('ks');
const HEADER_BYTES = MAGIC.length + LENGTH_BYTES;

// Floats keep -0, and copied buffers start aligned, so that typed views of them work.
const OPTIONS = { alwaysUseFloat: true, useRecords: false, copyBuffers: true, tagUint8Array: true };
const encoder = new Encoder(OPTIONS);
const decoder = new Decoder(OPTIONS);

export function writeFrame(output: Writable, message: unknown): void {
  const body = encoder.encode(message);
  const header = Buffer.concat([MAGIC], HEADER_BYTES);
  header.writeUInt32LE(body.length, MAGIC.length);
  output.write(header);
  output.write(body);
}

/**
 * Frames carry their length because a streaming decoder starts again at each pipe chunk, which
 * is quadratic for a large tensor.
 */
export function readFrames(input: Readable, receive: (message: unknown) => void): void {
  let part = Buffer.allocUnsafe(HEADER_BYTES);
  let filled = 0;
  let inBody = false;
  input.on('data', (chunk: Buffer) => {
    for (let used = 0; used < chunk.length;) {
      const copied = chunk.copy(part, filled, used);
      used += copied;
      filled += copied;
      if (filled < part.length) return;
      if (!inBody && !part.subarray(0, MAGIC.length).equals(MAGIC)) {
        const text = JSON.stringify(chunk.toString('utf8', 0, 80));
        input.destroy(new Error(`it printed ${text} where a message was due`));
        return;
      }
      if (inBody) receive(decoder.decode(part));
      part = Buffer.allocUnsafe(inBody ? HEADER_BYTES : part.readUInt32LE(MAGIC.length));
      inBody = !inBody;
      filled = 0;
    }
  });
}
