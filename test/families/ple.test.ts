import {
  closeSync,
  ftruncateSync,
  openSync,
  readFileSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../project/scratch';
import { pleCapture } from '../run/captures';
import { runPath, shipped } from '../run/cases';

const ROWS = 320_001_536;
const DATA_START = 192;
const TENSOR = 'per_layer_token_embd.weight';

const runFamily = (name, variant) =>
  runPath(shipped(`fixtures/ple/${name}.case.yaml`), { variant });

/** The published table's size and offset, with the shipped table's first rows at `rows`, and holes elsewhere. */
function sparseTable(rows) {
  const small = readFileSync(shipped('fixtures/ple/table.gguf'));
  const data = small.subarray(-1536 * 90);
  const header = Buffer.alloc(DATA_START);
  const entryEnd = small.indexOf(TENSOR) + TENSOR.length + 4 + 16 + 4 + 8;
  small.copy(header, 0, 0, entryEnd);
  header.writeBigUInt64LE(BigInt(ROWS), entryEnd - 20);
  const start = Math.ceil(entryEnd / 32) * 32;
  const path = join(folderWith({}), 'model.gguf');
  const file = openSync(path, 'w');
  writeSync(file, header);
  ftruncateSync(file, start + 90 * ROWS);
  for (const [index, row] of rows.entries())
    writeSync(file, data, 90 * index, 90, start + 90 * row);
  closeSync(file);
  return `${path}#${TENSOR}`;
}

const PROBED = [...Array(16).keys(), 12345, ROWS - 1];

test('rows are gathered from a table of 28.8 GB, its last row included', async () => {
  const result = await runFamily('table', { tensors: { table: sparseTable(PROBED) } });
  expect(result).toMatchObject({ verdict: 'pass' });
  expect(process.memoryUsage().rss).toBeLessThan(2 ** 31);
});

test('a table of that size that is not the published one fails the published values', async () => {
  const variant = { tensors: { table: sparseTable(PROBED) }, params: { PUBLISHED: 1 } };
  const { rows } = await runFamily('table', variant);
  const failed = rows.filter(({ verdict }) => verdict === 'fail').map(({ tensor }) => tensor);
  expect(failed).toEqual(['first values', 'last values', 'sums']);
});

test('the chain reads the rows that the hash names in that table', async () => {
  // Token 11 with nothing before it is the first published hash case.
  const known = readFileSync(shipped('fixtures/ple/known-rows.txt'), 'utf8').split('\n')[1];
  const tokens = join(
    folderWith({ 'tokens.bin': Buffer.from(Int32Array.of(11).buffer) }),
    'tokens.bin',
  );
  const tensors = { table: sparseTable(known.split(' ').map(Number)), tokens };
  const { rows } = await runFamily('chain', { tensors, params: { T: 1 } });
  expect(rows.slice(0, 3)).toMatchObject(
    ['rows', 'emb', 'result'].map((tensor) => ({ tensor, verdict: 'pass' })),
  );
});

test.each([
  ['the small capture', undefined, 3.0e-3],
  ['the real size', '1-2560-4-2-4-3', 1.7e-3],
])('quantised weights move the result of %s as on the CPU', async (_, geometry, expected) => {
  const { verdict, rows } = await runFamily('quantised', {
    tensors: geometry && pleCapture(geometry),
  });
  expect(verdict).toBe('pass');
  const results = rows.filter(({ tensor, arm }) => tensor === 'result' && arm === 'default');
  const worst = Math.max(...results.map(({ relL1 }) => relL1));
  expect(worst).toBeCloseTo(expected, 4);
});

test("a user's own pack runs at its offsets, and one of other weights is caught", async () => {
  const tensors = pleCapture('7-192-3-3-3-2');
  const pack = readFileSync(tensors.pack);
  const variant = { tensors, params: { CODES_AT: 1000 } };
  writeFileSync(tensors.pack, Buffer.concat([Buffer.alloc(1000), pack]));
  expect(await runFamily('quantised', variant)).toMatchObject({ verdict: 'pass' });
  pack[5000] ^= 1;
  writeFileSync(tensors.pack, Buffer.concat([Buffer.alloc(1000), pack]));
  expect((await runFamily('quantised', variant)).firstFailure).toMatchObject({
    tensor: 'key_blocks',
    mismatches: 1,
  });
});
