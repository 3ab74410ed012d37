import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { stringify } from 'yaml';
import { EngineContext } from '../../src/main/engine/context';
import { entryPath, PACKAGE_ROOT } from '../../src/main/engine/installation';
import { runCase } from '../../src/main/engine/run/run-case';
import { folderWith } from '../project/scratch';

export const ADAPTERS = ['lavapipe', 'swiftshader'];
export const shipped = (path) => join(PACKAGE_ROOT, path);

/** One engine for a whole test file, so that its device stays warm. */
export const context = new EngineContext();
afterAll(() => context.close());

export const runPath = async (path, request = {}) =>
  (await runCase(context, { case: path, trusted: true, ...request })).result;

/** Writes the case, as an object or as text, beside its files, and gives its path. */
export function writeCase(spec, files = {}) {
  const text = typeof spec === 'string' ? spec : stringify({ version: 1, ...spec });
  return join(folderWith({ 'test.case.yaml': text, ...files }), 'test.case.yaml');
}

export const run = (spec, files, request) => runPath(writeCase(spec, files), request);

/** A kernel of one invocation for each element of `y`, whose index is `i`. */
export const elementwise = (body, { inputs = ['x'], type = 'f32' } = {}) => `
${inputs.map((name, at) => `@group(0) @binding(${at + 1}) var<storage, read> ${name}: array<${type}>;`).join('\n')}
@group(0) @binding(0) var<storage, read_write> y: array<${type}>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= arrayLength(&y)) { return; }
  ${body}
}`;

/** A case that holds `k.wgsl` to y = 2x. */
export const doubling = ({ stage = {}, tensors = {}, ...rest } = {}) => ({
  params: { N: 100 },
  tensors: { x: { shape: ['N'], formula: 'i + 1' }, y: { shape: ['N'] }, ...tensors },
  stages: [
    {
      name: 'double',
      shader: 'k.wgsl',
      workgroups: ['ceil(N / 64)'],
      expect: { y: { ref: { formula: '2 * (i + 1)' } } },
      ...stage,
    },
  ],
  ...rest,
});

export const DOUBLE = { 'k.wgsl': elementwise('y[i] = 2 * x[i];') };

/** `tensor: verdict origin` for each row. */
export const verdicts = ({ rows }) =>
  rows.map(({ tensor, verdict, origin }) => `${tensor}: ${verdict}${origin ? ` ${origin}` : ''}`);

/** The built command line, as a user calls it. */
export function kernelscope(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [entryPath('cli'), ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    ...options,
  });
  return { status, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
}
