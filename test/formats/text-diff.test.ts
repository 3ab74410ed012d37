import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diffApi } from '../../src/main/engine/diff';
import { folderWith } from '../project/scratch';
import { context } from '../run/cases';
import { npyFile } from './builders';

async function diff(files, request = {}) {
  const root = folderWith(files);
  const [got, ref] = new Set(Object.keys(files).map((name) => join(root, name.split('/')[0])));
  const { result } = await diffApi(context).diff({ got, ref, ...request });
  return { ...result, rows: result.rows.map(({ tensor, verdict }) => `${tensor} ${verdict}`) };
}

const ROWS = Array.from({ length: 2000 }, (_, at) => at);
const valueAt = (at, factor = 1) => (factor * (2 + Math.sin(at))) / 1000;
const table = (heading, first, factor) =>
  heading + ROWS.map((at) => `${first(at)},${valueAt(at, factor)}\n`).join('');

test.each([
  ['index,value\n', (at) => at, ['got fail']],
  ['index,value\n', (at) => at + 1, ['got:index pass', 'got:value fail']],
  ['time,loss\n', (at) => 1e6 + at / 2, ['got:time pass', 'got:loss fail']],
  ['# time,loss\n', (at) => 1e6 + at / 2, ['got:time pass', 'got:loss fail']],
  ['', (at) => at, ['got:index pass', 'got:2 fail']],
])('a large column under %j hides no error of 5%%', async (heading, first, rows) => {
  const sides = (factor) => ({
    'got.csv': table(heading, first, factor),
    'ref.csv': table(heading, first, 1),
  });
  expect((await diff(sides(1.05))).rows).toEqual(rows);
  expect((await diff(sides(1))).verdict).toBe('pass');
});

test('a table is compared with an array in either order of storage', async () => {
  const got = 't,c0,c1\n10.5,1.5,2.5\n20.5,3.5,4.5\n';
  const inC = npyFile('<f4', [2, 3], Float32Array.of(10.5, 1.5, 2.5, 20.5, 3.5, 4.5));
  const byColumn = npyFile('<f4', [2, 3], Float32Array.of(10.5, 20.5, 1.5, 3.5, 2.5, 4.5));
  const inFortran = Buffer.from(
    Buffer.from(byColumn).toString('latin1').replace('False', 'True '),
    'latin1',
  );
  for (const ref of [inC, inFortran]) {
    const { rows } = await diff({ 'got.csv': got, 'ref.npy': ref });
    expect(rows).toEqual(['got:t pass', 'got:c0..c1 pass']);
  }
});

test('columns pair by name, and can be ignored', async () => {
  const files = { 'got.csv': 'b,a\n2.5,9.5\n', 'ref.csv': 'a,b\n1.5,2.5\n' };
  expect((await diff(files)).rows).toEqual(['got:a fail', 'got:b pass']);
  expect((await diff(files, { ignore: ['*:a'] })).verdict).toBe('pass');
  expect((await diff(files, { ignore: ['*:*'] })).verdict).toBe('error');
});

test.each(['NaN', '"NaN"', 'null', '0.5'])('a JSON scalar of %s is not 0.25', async (loss) => {
  const json = (value) => `{"name": "run", "x": [1.5, 2.5], "z": {"loss": ${value}}}`;
  const { rows } = await diff({ 'got.json': json(loss), 'ref.json': json(0.25) });
  expect(rows).toEqual(['x pass', 'z.loss fail']);
});

test.each([
  '0x3c00\n0x4000\n',
  ' (1.0e+00+2.0e+00j)\n',
  'y[0] = 1.5\ny[1] = 2.5\n',
  'np.float32(1.5)\n',
  'name,value\nfirst,1.5\nsecond,2.5\n',
])('a folder does not pass with the dump %j unread', async (text) => {
  const { verdict, findings } = await diff({
    'got/a.txt': '1.5',
    'got/b.txt': text,
    'ref/a.txt': '1.5',
    'ref/b.txt': text,
  });
  expect(verdict).toBe('error');
  expect(findings[0].message).toContain('b.txt');
});

test.each([
  ['seed=42\nlr=0.001\n', 'pass'],
  ['commit 3afc33e\n', 'pass'],
  ['loss=0.251734\n', 'error'],
  ['y0 1\ny1 2\n', 'error'],
])('folders that also hold %j give a verdict of %s', async (text, verdict) => {
  const files = {
    'got/a.json': '[1, 2]',
    'ref/a.json': '[1, 2]',
    'got/b.txt': text,
    'ref/b.txt': text,
  };
  expect(await diff(files)).toMatchObject({ verdict });
});

test('a first value in full-width digits is no heading', async () => {
  const files = { 'got/a.csv': '１．５\n2\n3\n', 'ref/a.csv': '２．５\n2\n3\n' };
  expect(await diff(files)).toMatchObject({ verdict: 'error' });
});
