import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openChannel } from '../../src/main/rpc/channel';

/** Two ends, joined by pipes that cut what they carry into pieces of this size. */
function joined(pieceBytes, local) {
  const pipe = () => {
    const [near, far] = [new PassThrough(), new PassThrough()];
    near.on('data', (chunk) => {
      for (let at = 0; at < chunk.length; at += pieceBytes)
        far.write(chunk.subarray(at, at + pieceBytes));
    });
    return { near, far };
  };
  const [there, back] = [pipe(), pipe()];
  openChannel(there.far, back.near, local);
  return openChannel(back.far, there.near, {});
}

const bytesOf = (length) => Uint8Array.from({ length }, (_, at) => (at * 31 + length) % 251);

test('byte arrays of any size keep their places among other values, both ways', async () => {
  const length = fc.constantFrom(0, 1, 65_535, 65_536, 65_537, 200_001);
  const item = fc.oneof(length.map(bytesOf), fc.constant(null), fc.string());
  await fc.assert(
    fc.asyncProperty(
      fc.array(item, { maxLength: 5 }),
      fc.integer({ min: 500, max: 70_000 }),
      async (items, pieceBytes) => {
        const remote = joined(pieceBytes, { reverse: (...given) => given.toReversed() });
        const answers = await Promise.all([remote.reverse(...items), remote.reverse('x')]);
        const plain = (value) => (value instanceof Uint8Array ? value.join() : value);
        expect(answers[0].map(plain)).toEqual(items.toReversed().map(plain));
        expect(answers[1]).toEqual(['x']);
        for (const bytes of answers[0].filter((value) => value?.length > 60_000))
          expect(bytes.byteOffset % 8).toBe(0);
      },
    ),
    { seed: 7, numRuns: 20 },
  );
});
