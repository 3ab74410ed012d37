import { mkdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { npyFile } from '../formats/builders';
import { DOUBLE, doubling, elementwise, runPath, writeCase } from './cases';

const SCALED = 'export const scaled = ({ x }) => x.data.map((value) => F * value);';
const importing = (id) => `import { F } from '${id}'; ${SCALED}`;
const withRef = (ref) => ({ expect: { y: { ref } } });
const MODULE = withRef({ module: 'm.ts#scaled' });

/** What lies behind the link, for a factor that is right at 2. */
const versionFiles = (factor) => ({
  'f.ts': `export const F = ${factor};`,
  'same.ts': "export { F } from './f';",
  'index.ts': "export { F } from './f';",
  'm.ts': importing('./f'),
  'k.wgsl': elementwise(`y[i] = ${factor} * x[i];`),
  'f.wgsl': `const F = ${factor};`,
  'y.npy': npyFile(
    '<f4',
    [100],
    Float32Array.from({ length: 100 }, (_, i) => factor * (i + 1)),
  ),
});

function linkedCase(stage, files) {
  const versions = [2, 3].flatMap((factor) =>
    Object.entries(versionFiles(factor)).map(([name, text]) => [`v${factor}/${name}`, text]),
  );
  const all = { ...DOUBLE, ...Object.fromEntries(versions), ...files };
  const path = writeCase(doubling({ stage }), all);
  const at = (name) => join(dirname(path), name);
  mkdirSync(at('empty'));
  symlinkSync(at('v2'), at('cur'), 'junction');
  function move(target) {
    unlinkSync(at('cur'));
    symlinkSync(at(target), at('cur'), 'junction');
  }
  return { path, at, move };
}

const INCLUDING = { 'k.wgsl': `#include "f.wgsl"\n${elementwise('y[i] = F * x[i];')}` };
const LATE = `export async function scaled({ x }) {
  const { F } = await import('./cur/same');
  return x.data.map((value) => F * value);
}`;

test.each([
  ['an import', MODULE, { 'm.ts': importing('./cur/f') }],
  ['an import with its extension', MODULE, { 'm.ts': importing('./cur/f.ts') }],
  ['an import whose own text stays', MODULE, { 'm.ts': importing('./cur/same') }],
  ['an imported folder', MODULE, { 'm.ts': importing('./cur') }],
  ['a required file', MODULE, { 'm.ts': `const { F } = require('./cur/f'); ${SCALED}` }],
  ['a late import', MODULE, { 'm.ts': LATE }],
  ['a module', withRef({ module: 'cur/m.ts#scaled' }), {}],
  ['a kernel', { shader: 'cur/k.wgsl' }, {}],
  ['an include', { include: ['cur'] }, INCLUDING],
  ['a dump', withRef('cur/y.npy'), {}],
  ['a folder of dumps', withRef('cur#y'), {}],
])('a warm run follows a moved link to %s', async (_, stage, files) => {
  const { path, move } = linkedCase(stage, files);
  const verdicts = [(await runPath(path)).verdict];
  for (const target of ['v3', 'empty', 'v2']) {
    move(target);
    verdicts.push((await runPath(path)).verdict);
  }
  expect(verdicts).toEqual(['pass', 'fail', 'error', 'pass']);
});

test.each([
  ['cur/f.ts', MODULE],
  ['v2/f.ts', MODULE],
  ['v2/k.wgsl', { shader: 'cur/k.wgsl' }],
])('a text for %s stands in on either side of a link', async (name, stage) => {
  const { path, at } = linkedCase(stage, { 'm.ts': importing('./cur/f') });
  const texts = { [at(name)]: versionFiles(3)[name.split('/')[1]] };
  expect((await runPath(path, { texts, usesAllTexts: true })).verdict).toBe('fail');
});
