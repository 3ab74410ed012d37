import type { Readable, Writable } from 'node:stream';

import { Decoder, Encoder } from 'cbor-x/index-no-eval';

const LENGTH_BYTES = 4;
/** A frame starts with these bytes, so that a login banner or a stray print is not read as a length. */
const MAGIC = Buffer.from('ks');
/** Starts a frame of bare bytes, which belongs to the next message. */
const ATTACHMENT_MAGIC = Buffer.from('kb');
const HEADER_BYTES = MAGIC.length + LENGTH_BYTES;

// Floats keep -0, and copied buffers start aligned, so that typed views of them work.
const OPTIONS = { alwaysUseFloat: true, useRecords: false, copyBuffers: true, tagUint8Array: true };
const encoder = new Encoder(OPTIONS);
const decoder = new Decoder(OPTIONS);

function write(output: Writable, magic: Buffer, body: Uint8Array): void {
  const header = Buffer.concat([magic], HEADER_BYTES);
  header.writeUInt32LE(body.length, magic.length);
  output.write(header);
  output.write(body);
}

/** `attachments` are not copied, so they must stay as they are until they are sent. */
export function writeFrame(
  output: Writable,
  message: unknown,
  attachments: readonly Uint8Array[] = [],
): void {
  const body = encoder.encode(message);
  output.cork();
  for (const bytes of attachments) write(output, ATTACHMENT_MAGIC, bytes);
  write(output, MAGIC, body);
  output.uncork();
}

/**
 * Frames carry their length because a streaming decoder starts again at each pipe chunk, which
 * is quadratic for a large tensor.
 */
export function readFrames(
  input: Readable,
  receive: (message: unknown, attachments: Uint8Array[]) => void,
): void {
  const attachments: Uint8Array[] = [];
  let part = Buffer.allocUnsafe(HEADER_BYTES);
  let filled = 0;
  let header: Buffer | undefined;
  const startsWith = (bytes: Buffer, magic: Buffer): boolean =>
    bytes.subarray(0, magic.length).equals(magic);
  input.on('data', (chunk: Buffer) => {
    for (let used = 0; used < chunk.length;) {
      const copied = chunk.copy(part, filled, used);
      used += copied;
      filled += copied;
      if (filled < part.length) return;
      if (!header && !startsWith(part, MAGIC) && !startsWith(part, ATTACHMENT_MAGIC)) {
        const text = JSON.stringify(chunk.toString('utf8', 0, 80));
        input.destroy(new Error(`it printed ${text} where a message was due`));
        return;
      }
      if (header && startsWith(header, MAGIC)) receive(decoder.decode(part), attachments.splice(0));
      else if (header) attachments.push(new Uint8Array(part.buffer, part.byteOffset, part.length));
      header = header ? undefined : part;
      part = Buffer.allocUnsafe(header ? header.readUInt32LE(MAGIC.length) : HEADER_BYTES);
      filled = 0;
    }
  });
}
