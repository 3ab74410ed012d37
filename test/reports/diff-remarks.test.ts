import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jumpToNonFinite } from '../../src/core/diff/largest-jump';
import { tableCsv, tableMarkdown } from '../../src/core/report/table';
import { npyFile } from '../formats/builders';
import { folderWith } from '../project/scratch';
import { kernelscope } from '../run/cases';
import { npy, ramp } from '../window/project';

const [RIGHT, DOUBLED] = [npy(ramp(64)), npy(ramp(64, (x) => 2 * x))];

function diff(files, sides = ['got', 'ref']) {
  const cwd = folderWith(files);
  const { stdout } = kernelscope(['diff', ...sides, '--junit', 'r.xml', '--html', 'r.html'], {
    cwd,
  });
  const [xml, html] = ['r.xml', 'r.html'].map((name) => readFileSync(join(cwd, name), 'utf8'));
  return { stdout, xml, html, json: kernelscope(['diff', ...sides, '--json'], { cwd }).json };
}

const pair = (b) => ({
  'got/a.npy': DOUBLED,
  'got/b.npy': b,
  'ref/a.npy': RIGHT,
  'ref/b.npy': RIGHT,
});
const RECORDED = {
  'got.json': '{"b": [2, 4], "a": [2, 4]}',
  'ref.json': '{"b": [1, 2], "a": [1, 2]}',
};

test.each([
  ['two failures in folders', pair(DOUBLED), undefined, 'natural', true],
  ['one failure in folders', pair(RIGHT), undefined, 'natural', false],
  ['two failures in a recorded order', RECORDED, Object.keys(RECORDED), 'recorded', false],
])('of %s, reports say whether the first is only first by name', (_, files, sides, order, says) => {
  const { stdout, xml, html, json } = diff(files, sides);
  expect(json).toMatchObject({ verdict: 'fail', order });
  for (const text of [stdout, xml, html])
    expect(text.includes('by name, not by run order')).toBe(says);
});

test('a row that was not compared has dashes and the reason, and only a true NaN reads NaN', () => {
  const { stdout, html, json } = diff({
    'got/a.npy': npy(ramp(64), [4, 16]),
    'ref/a.npy': npy(ramp(64), [16, 4]),
    'got/b.npy': RIGHT,
    'ref/c.npy': RIGHT,
    'got/d.npy': RIGHT,
    'ref/d.npy': RIGHT,
    'got/e.npy': RIGHT,
    'got/f.npy': npy(ramp(64).with(3, NaN)),
    'ref/f.npy': RIGHT,
  });
  expect(stdout).toMatch(/^a( +–){7} +2e-5 +✕ fail +shapes differ$/m);
  expect(stdout).toMatch(/^b( +–){7} +✕ fail +missing from ref$/m);
  expect(stdout).toMatch(/^c( +–){7} +✕ fail +missing from got$/m);
  expect(stdout).toMatch(/^f( +NaN){3} +1\/0( +NaN){3} +2e-5 +✕ fail$/m);
  expect(html).toMatch(/>a<\/td>(?:(?!NaN|<tr>).)*>–<(?:(?!NaN|<tr>).)*>shapes differ</);
  expect(tableMarkdown(json.rows)).toContain(
    '| c | fail | – |  | – | – | – | – | – | missing from got |',
  );
  expect(tableCsv(json.rows)).toContain('"a","fail",,"2e-5",,,,,,"shapes differ"');
  expect(json.rows[0]).toMatchObject({ relL1: 'NaN', maxAbs: 'NaN', mismatches: 64 });
  expect(jumpToNonFinite(json.rows)).toEqual({ row: 5, tensor: 'f', from: 0, to: 'NaN' });
});

test('a note on files is made once, names them, and follows the causes', () => {
  // The bits of 1, 1.0078125 and so on in bf16. A step of 128 doubles them.
  const bf16 = (offset) =>
    npyFile(
      '<V2',
      [64],
      Uint16Array.from({ length: 64 }, (_, at) => 0x3f80 + at + offset),
    );
  const note = 'Untyped 2-byte values (<V2) are taken as bf16.';
  const messages = ({ json }) =>
    json.findings.filter(({ kind }) => kind === 'note').map(({ message }) => message);

  const files = diff({ 'a.npy': bf16(128), 'b.npy': bf16(0) }, ['a.npy', 'b.npy']);
  expect(messages(files)).toEqual([`a.npy and b.npy: ${note}`]);
  for (const text of [files.stdout, files.html]) expect(text).toMatch(/scaled.*Untyped/s);

  const folders = diff({ ...pair(bf16(0)), 'got/c.npy': bf16(0) });
  expect(folders.stdout).toContain(`got: note: In b.npy and 1 more file: ${note}`);
});

test('Fortran order needs no note', () => {
  const fortran = readFileSync(join(import.meta.dirname, '../data/formats/samples/fortran.npy'));
  const { json } = diff({ 'a.npy': fortran, 'b.npy': fortran }, ['a.npy', 'b.npy']);
  expect(json).toMatchObject({ verdict: 'pass', findings: [] });
});
