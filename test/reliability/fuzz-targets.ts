import { posix } from 'node:path';
import { buildBlueprint } from '../../src/core/case/blueprint';
import {
  EMPTY_SCOPE,
  ExpressionError,
  compileExpression,
  innerScope,
} from '../../src/core/case/expression';
import { applyLayout, readLayout } from '../../src/core/case/layout';
import { loadCase, readCase } from '../../src/core/case/load';
import { InputError, KernelscopeError } from '../../src/core/errors';
import { memorySource } from '../../src/core/tensor/byte-source';
import { preprocess } from '../../src/core/wgsl/preprocess';
import { reflect } from '../../src/core/wgsl/reflect';

const files = (...texts) => new Map(texts.map((text, index) => [`${index}`, Buffer.from(text)]));

const KERNEL = `#ifndef WG
#define WG 64 // the default
#endif
#include "half.wgsl"
struct Dims { count: u32, scale: vec2f }
override BIAS: f32 = 1;
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> dims: Dims;
@compute @workgroup_size(WG * 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
#if defined(HALF) && WG > 32 /* wide */
  y[id.x] = half(x[id.x]);
#else
  if (id.x < dims.count) { y[id.x] = x[id.x] * dims.scale.x + BIAS; }
#endif
}`;
const HALF = 'fn half(x: f32) -> f32 { return x / 2; }';

const DIRECTIVES = `#define A 1 + B
#define B (2 << 1)
#if A > 2 && !defined(C)
#include "half.wgsl"
#elif 0x10u % 3
A /* a /* b */ */ B
#else
#undef A
#endif`;

const CASE = `version: 1
params: { N: 8, M: N * 2 }
steps: 2
tensors:
  a: &a { shape: [2, N], random: uniform, range: [0, 1] }
  x: { from: a, slice: [step, '0:N'], pad: [[0, N]] }
  s: { shape: [4 * N], fill: 1, state: true }
  y: { view: s, offset: N, shape: [M] }
stages:
  - name: k
    shader: k.wgsl
    defines: { WG: 32 }
    overrides: { BIAS: 0.5 }
    bind: { dims: { count: 'x.shape[0]', scale: [1, 2] } }
    workgroups: [ceil(M / WG)]
    expect:
      y: { ref: { formula: x + i0 }, ignore: [['1:3']], atol: 1e-3 }
      s: { untouched: true, slice: [':N'] }
arms: { one: {}, two: { tensors: { a: *a } } }`;

const LAYOUT = `version: 1
header: { N: i32, M: u8 }
tensors:
  a: { dtype: f32, shape: [N, M] }
  b: { dtype: q8_0, shape: [32], offset: 5 + 4 * N * M }`;
const LAID_OUT = Uint8Array.from({ length: 63 }, (_, at) => ({ 0: 2, 4: 3 })[at] ?? 0);

const textsWith = (path, bytes) => {
  const texts = new Map([
    ['/k.wgsl', KERNEL],
    ['/half.wgsl', HALF],
    [path, String(bytes)],
  ]);
  return { resolve: (...parts) => posix.resolve('/', ...parts), readText: (at) => texts.get(at) };
};

const preprocessed = (bytes) =>
  preprocess({ file: '/k.wgsl', defines: {}, includePaths: [], ...textsWith('/k.wgsl', bytes) });

async function planned(bytes) {
  const missing = (file) => Promise.reject(new InputError({ file, problem: 'no such file' }));
  const host = {
    ...textsWith('/c', bytes),
    openTensor: missing,
    openBytes: missing,
    loadModule: missing,
  };
  buildBlueprint(await loadCase(readCase('/c', host), {}, host), { adapter: {}, changes: [] });
}

const SCOPE = {
  ...innerScope(EMPTY_SCOPE, new Map([['N', 7]])),
  tensor: (name) => (name === 'x' ? { dtype: 'f32', shape: [2, 3] } : undefined),
};

/** `count` is each one's part of a million inputs. */
export const TARGETS = {
  captures: { count: 500_000 },
  expressions: {
    count: 250_000,
    refusal: ExpressionError,
    files: files(
      'ceil(N * x.shape[-1] / 0x40) + (N & 3) << 2',
      'N > 1 && !(N % 2) ? max(1e-3, x.size, -inf) : 2 ** x.stride[0]',
    ),
    read: (_, bytes) => compileExpression(String(bytes), SCOPE)(),
  },
  directives: {
    count: 200_000,
    refusal: KernelscopeError,
    files: files(DIRECTIVES),
    read: (_, bytes) => preprocessed(bytes),
  },
  kernels: {
    count: 20_000,
    refusal: KernelscopeError,
    files: files(KERNEL),
    read: (_, bytes) =>
      reflect(preprocessed(bytes)).entries.map((entry) => entry.workgroupSize({})),
  },
  layouts: {
    count: 15_000,
    refusal: KernelscopeError,
    files: files(LAYOUT),
    read: (name, bytes) =>
      applyLayout(readLayout(name, String(bytes)), memorySource(name, LAID_OUT)),
  },
  cases: {
    count: 15_000,
    refusal: KernelscopeError,
    files: files(CASE),
    read: (_, bytes) => planned(bytes),
  },
};
