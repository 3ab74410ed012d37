import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { runCase } from '../../src/main/engine/run/run-case';
import { context, DOUBLE, doubling, writeCase } from './cases';

const SPEC = doubling({ stage: { expect: { y: { ref: { module: 'm.mjs#scaled' } } } } });
const SCALED = 'export const scaled = ({ x }) => x.data.map((value) => F * value);';
const named = (file) => `import { F } from './${file}'; ${SCALED}`;
const ESM = 'export const F = 2;';
const COMMON = 'module.exports = { F: 2 };';
const run = (path, texts?) => runCase(context, { case: path, trusted: true, texts });

test.each([
  ['h.mjs', ESM, { 'm.mjs': named('h.mjs') }],
  ['h.ts', ESM, { 'm.mjs': named('h.js') }],
  ['h.js', ESM, { 'm.mjs': named('h.js'), 'package.json': '{ "type": "module" }' }],
  ['h.cjs', COMMON, { 'm.mjs': named('h.cjs') }],
  ['h.json', '2', { 'm.mjs': `import F from './h.json' with { type: 'json' }; ${SCALED}` }],
  [
    'required.json',
    '2',
    {
      'm.mjs': `import { createRequire } from 'node:module';
        const require = createRequire(import.meta.url);
        const F = require('./required.json'); ${SCALED}`,
    },
  ],
  [
    'deep.js',
    COMMON,
    {
      'm.mjs': `import h from './h.cjs'; const { F } = h; ${SCALED}`,
      'h.cjs': "module.exports = require('./deep');",
    },
  ],
  [
    'circle.mjs',
    `import './h.mjs'; import 'node:path'; await null; ${ESM}`,
    { 'm.mjs': named('h.mjs'), 'h.mjs': "export { F } from './circle.mjs';" },
  ],
  [
    'late.mjs',
    ESM,
    {
      'm.mjs': `export async function scaled({ x }) {
        const { F } = await import('./late.mjs');
        return x.data.map((value) => F * value);
      }`,
    },
  ],
])('a reference follows its import %s', async (name, text, files) => {
  const path = writeCase(SPEC, { ...DOUBLE, ...files, [name]: text });
  const file = join(dirname(path), name);
  const first = await run(path);
  expect(first.result).toMatchObject({ verdict: 'pass', findings: [] });
  expect(first.outline.textFiles).toContain(file);
  writeFileSync(file, text.replace('2', '3'));
  expect((await run(path)).result.verdict).toBe('fail');
  expect((await run(path, { [file]: text })).result.verdict).toBe('pass');
  writeFileSync(file, '{');
  const broken = await run(path);
  expect(broken.result.verdict).toBe('error');
  expect(broken.outline.textFiles).toContain(file);
  rmSync(file);
  expect((await run(path)).result.verdict).toBe('error');
  writeFileSync(file, text);
  expect((await run(path)).result.verdict).toBe('pass');
});

test.each([
  ['new', 'new.ts'],
  ['new.js', 'new.ts'],
  ['new', 'new/index.mjs'],
  ['lib/new', 'lib/new.js'],
])('the missing import ./%s is sought at %s, for a watcher to see', async (id, name) => {
  const path = writeCase(SPEC, { ...DOUBLE, 'm.mjs': named(id) });
  const file = join(dirname(path), name);
  const { result, outline } = await run(path);
  expect(result.verdict).toBe('error');
  expect(outline.missingFiles).toContain(file);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, ESM);
  expect((await run(path)).result.verdict).toBe('pass');
});

test('a folder is imported by the main file of its package', async () => {
  const files = { 'p/package.json': '{ "main": "h.cjs" }', 'p/h.cjs': COMMON };
  const module = `const { F } = require('./p'); ${SCALED}`;
  const path = writeCase(SPEC, { ...DOUBLE, ...files, 'm.mjs': module });
  expect((await run(path)).result.verdict).toBe('pass');
});
