import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Tracer } from '../../src/core/wgsl/probe/tracer';
import { Kernel } from '../../src/core/wgsl/rewrite/kernel';
import { MemoryChecks } from '../../src/core/wgsl/sanitize/checks';
import { NonFiniteSearch } from '../../src/core/wgsl/sanitize/non-finite';
import { RacePairs } from '../../src/core/wgsl/sanitize/race-pairs';
import { Runners } from '../../src/main/engine/gpu/runners';
import { context } from '../run/cases';
import { shaderOf } from './shaders';

const shader = shaderOf(readFileSync(new URL('language.wgsl', import.meta.url), 'utf8'));

const errorsOf = (text) =>
  context
    .service(Runners)
    .use({ name: 'lavapipe' }, new AbortController().signal, async ({ child }) =>
      (await child.remote.validate(text)).map(
        ({ message, offset }) => `${message} at ${text.slice(offset, offset + 80)}`,
      ),
    );

test('the device accepts the tour of the language as written', async () => {
  expect(await errorsOf(shader.text)).toEqual([]);
});

test.each(
  [MemoryChecks, RacePairs, NonFiniteSearch, Tracer].flatMap((Kind) => [
    [Kind.name, 'a free binding', Kind, 8],
    [Kind.name, 'no free binding', Kind, 1],
  ]),
)('%s rewrites all of it, with %s', async (_, __, Kind, maxStorageBuffersPerShaderStage) => {
  const kernel = new Kernel({
    shader,
    entry: 'main',
    overrides: { SIZE: 8 },
    workgroups: [3, 1, 1],
    bindings: [
      { group: 0, binding: 0, size: 16 + 3 * 96 },
      { group: 1, binding: 3, size: 32 },
    ],
    limits: { maxStorageBuffersPerShaderStage, maxStorageBufferBindingSize: 2 ** 27 },
  });
  const rewriter = new Kind(kernel);
  expect(await errorsOf(rewriter.rewrite())).toEqual([]);
  expect(rewriter.notes).toEqual([]);
});
