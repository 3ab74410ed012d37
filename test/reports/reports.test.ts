import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { tableCsv, tableMarkdown } from '../../src/core/report/table';
import { entryPath } from '../../src/main/engine/installation';
import { npyFile } from '../formats/builders';
import { folderWith } from '../project/scratch';
import { DOUBLE, doubling, elementwise, kernelscope, run, writeCase } from '../run/cases';

const X = npyFile(
  '<f4',
  [100],
  Float32Array.from({ length: 100 }, (_, i) => i + 1),
);

function reported(args, cwd = folderWith({})) {
  const flags = ['--junit', 'out/r.xml', ...(args[0] === 'mutate' ? [] : ['--html', 'r.html'])];
  const { status, stderr } = kernelscope([...args, ...flags], { cwd });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  return { status, stderr, xml: read('out/r.xml'), html: () => read('r.html') };
}

const totals = (xml) => /<testsuites ([^>]*)>/.exec(xml)[1];

test('a report has a test for each row, the adapter, the versions and the hashes', () => {
  const path = writeCase(doubling({ tensors: { x: 'x.npy' } }), { ...DOUBLE, 'x.npy': X });
  const { status, xml, html, stderr } = reported(['run', path]);
  expect([status, stderr]).toEqual([0, '']);
  expect(totals(xml)).toBe('tests="2" failures="0" errors="0" skipped="0"');
  for (const text of [xml, html()]) {
    for (const contents of [X, DOUBLE['k.wgsl']])
      expect(text).toContain(createHash('sha256').update(contents).digest('hex'));
    expect(text).toMatch(/adapter.*driver.*kernelscope.*webgpu/s);
  }
});

test.each([
  ['a wrong kernel', doubling(), 'y[i] = 3 * x[i];', 1, 'tests="2" failures="2" errors="0"'],
  ['no expectation', doubling({ stage: { expect: {} } }), 'y[i] = 1;', 1, 'tests="1" failures="1"'],
  ['a race', doubling(), 'y[i] = 2 * x[i]; y[0] = 2 * x[0];', 1, 'tests="2" failures="1"'],
  ['a compile error', doubling(), 'y[i] = z;', 2, 'tests="1" failures="0" errors="1"'],
])('JUnit does not pass %s', (_, spec, body, exitCode, counts) => {
  const path = writeCase(spec, { 'k.wgsl': elementwise(body) });
  const { status, xml } = reported(['run', path, '--sanitize']);
  expect([status, totals(xml)]).toEqual([exitCode, expect.stringContaining(counts)]);
});

test('neither an error nor a kill leaves the report of an earlier pass', async () => {
  const path = writeCase(doubling(), DOUBLE);
  const cwd = dirname(path);
  const isClean = () => !/errors="1"/.test(readFileSync(join(cwd, 'out/r.xml'), 'utf8'));
  reported(['run', path], cwd);
  expect(isClean()).toBe(true);
  expect(reported(['run', 'missing.bin'], cwd).html()).toContain('missing.bin');
  expect(isClean()).toBe(false);

  reported(['run', path], cwd);
  writeFileSync(join(cwd, 'k.wgsl'), elementwise('while (x[i] > 0) { y[i] += 1; }'));
  const words = ['run', path, '--adapter', 'swiftshader', '--junit', 'out/r.xml'];
  const child = spawn(process.execPath, [entryPath('cli'), ...words], { cwd });
  await vi.waitFor(() => expect(isClean()).toBe(false), { timeout: 25_000 });
  child.kill('SIGKILL');
  await once(child, 'exit');
});

test.each([
  [['diff', 'a.npy', 'b.npy', '--atol', 'x'], '--atol'],
  [['diff', 'a.npy'], 'missing required argument'],
  [['run', 'a.case.yaml', '--sanitise'], '--sanitise'],
  [['mutate', 'a.case.yaml'], '--html'],
  [['rnu', 'a.case.yaml'], 'unknown option'],
])('the refused command %j replaces the reports of a pass', (args, words) => {
  const cwd = folderWith({ 'a.npy': X, 'b.npy': X });
  const flags = ['--junit', 'r.xml', '--html=r.html'];
  expect(kernelscope(['diff', 'a.npy', 'b.npy', ...flags], { cwd }).status).toBe(0);
  expect(kernelscope([...args, ...flags], { cwd }).status).toBe(2);
  const [xml, html] = ['r.xml', 'r.html'].map((name) => readFileSync(join(cwd, name), 'utf8'));
  expect(totals(xml)).toContain('errors="1"');
  for (const text of [xml, html]) expect(text).toContain(words);
});

test('a report that cannot be written leaves no pass in the other', () => {
  const cwd = folderWith({ 'a.npy': X, 'b.npy': X });
  const words = ['diff', 'a.npy', 'b.npy', '--html', 'r.html'];
  kernelscope(words, { cwd });
  const { status, stderr } = kernelscope([...words, '--junit', 'a.npy/under.xml'], { cwd });
  expect([status, stderr.trim().split('\n').length]).toEqual([2, 1]);
  expect(readFileSync(join(cwd, 'r.html'), 'utf8')).toContain('under.xml');
});

test('an operand that a report flag took by mistake is not written over', () => {
  const cwd = folderWith({ 'a.npy': X, 'b.npy': X });
  expect(kernelscope(['diff', '--junit', 'a.npy', 'b.npy'], { cwd }).status).toBe(2);
  expect(readFileSync(join(cwd, 'a.npy')).equals(X)).toBe(true);
});

test('a file from outside the folder of the case is named before it leaves in a report', () => {
  const secret = join(folderWith({ 'private.npy': X }), 'private.npy');
  const path = writeCase(doubling({ tensors: { x: 'x.npy' } }), DOUBLE);
  symlinkSync(secret, join(dirname(path), 'x.npy'));
  const { stderr, html } = reported(['run', path]);
  expect(stderr).toMatch(/outside the case's folder: .*x\.npy/);
  expect(html()).toContain("outside the case's folder");
  expect(reported(['run', path, '--tensor', `x=${secret}`]).stderr).toBe('');
});

test('a mutant that survives is a failed test', () => {
  const kernel = elementwise('y[i] = 2 * max(x[i], 0);');
  const { status, xml } = reported(['mutate', writeCase(doubling(), { 'k.wgsl': kernel })]);
  expect(status).toBe(1);
  expect(xml).toMatch(/name="[^"]*k\.wgsl:8:[^"]*max[^"]*">\s*<failure/);
});

test('shards deal out every case once', () => {
  const names = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name}.case.yaml`);
  const text = readFileSync(writeCase(doubling()));
  const cwd = folderWith({ ...DOUBLE, ...Object.fromEntries(names.map((name) => [name, text])) });
  const shard = (part) =>
    kernelscope(['run', '.', '--check-fixtures', '--json', '--shard', part], { cwd });
  const parts = ['1/2', '2/2'].map((part) => shard(part).json.cases.map((entry) => entry.case));
  expect(parts).toEqual([
    [names[0], names[2], names[4]],
    [names[1], names[3]],
  ]);
  expect(shard('6/6').status).toBe(2);
});

test('a name stays text in a spreadsheet and in Markdown', async () => {
  const names = ['=1+1', '@SUM(A1)', ' -2', 'a"b,c\nd', '[x](y) | <b> `z`', 'a\\|b'];
  const rows = names.map((name) => [name, { tensor: 'y', ref: { formula: '2.001 * x' } }]);
  const result = await run(doubling({ stage: { expect: Object.fromEntries(rows) } }), DOUBLE);

  const records = tableCsv(result.rows).trimEnd().split('\r\n').slice(1);
  expect(records.map((record) => /^"double","(.*)","fail"/.exec(record)[1])).toEqual([
    "'=1+1",
    "'@SUM(A1)",
    "' -2",
    'a""b,c\\u000ad',
    names[4],
    names[5],
  ]);
  expect(records[0]).toContain(`,${result.rows[0].relL1},`);

  const lines = tableMarkdown(result.rows).trimEnd().split('\n');
  const cellsOf = (line) => line.split(/(?<!\\)\|/);
  expect(new Set(lines.map((line) => cellsOf(line).length)).size).toBe(1);
  expect(cellsOf(lines[6])[2]).toBe(' `` [x](y) \\| <b> `z` `` ');
});
