import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { npyFile } from '../formats/builders';

export const npy = (values: ArrayLike<number>, shape = [values.length]) =>
  npyFile('<f4', shape, Float32Array.from(values));

export const ramp = (count: number, map = (value: number) => value) =>
  Array.from({ length: count }, (_, index) => map(index - 10.5));

/** Writes files by relative name, and gives their paths by the same names. */
export function writeFiles<Name extends string>(
  folder: string,
  files: Record<Name, string | Uint8Array>,
) {
  const paths = {} as Record<Name, string>;
  for (const name of Object.keys(files) as Name[]) {
    paths[name] = join(folder, name);
    mkdirSync(dirname(paths[name]), { recursive: true });
    writeFileSync(paths[name], files[name]);
  }
  return paths;
}

export const KERNEL = `#include "lib/maths.wgsl"
@group(0) @binding(0) var<storage, read> samples: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&y)) { return; }
#ifdef HALVE
  y[id.x] = samples[id.x] * 0.5;
#else
  y[id.x] = doubled(samples[id.x]) + 1.0;
#endif
}
`;

export const CASE = `version: 1
title: Scale and shift
params: { GROUPS: 4 }
tensors:
  x: x.npy
  y: { dtype: f32, shape: [4, 64] }
stages:
  - name: scale
    shader: scale.wgsl
    bind: { samples: x }
    workgroups: [GROUPS]
    expect:
      y: { ref: want.npy }
`;

/** A user's own small case, y = 2x + 1, with any of its files replaced or added to. */
export const writeProject = <Name extends string = never>(
  folder: string,
  changes = {} as Record<Name, string | Uint8Array>,
) =>
  writeFiles(folder, {
    'scale.case.yaml': CASE,
    'scale.wgsl': KERNEL,
    'lib/maths.wgsl': '// Shared.\nfn doubled(value: f32) -> f32 { return 2.0 * value; }\n',
    'x.npy': npy(ramp(256), [4, 64]),
    'want.npy': npy(
      ramp(256, (x) => 2 * x + 1),
      [4, 64],
    ),
    ...changes,
  });

/** The processes below one that a test started, whose command line matches. */
export function descendants(root: number, pattern = /./): number[] {
  const processes = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], {
    encoding: 'utf8',
  })
    .trim()
    .split('\n')
    .map((line) => ({ ids: line.trim().split(/\s+/, 2).map(Number), line }));
  const family = new Set([root]);
  for (const parent of family)
    for (const { ids } of processes) if (ids[1] === parent) family.add(ids[0]);
  family.delete(root);
  return processes
    .filter(({ ids, line }) => family.has(ids[0]) && pattern.test(line))
    .map(({ ids }) => ids[0]);
}
