import type { PipelineSpec, PlanRange, Step } from '../protocol/runner';

const GROUP = 256;
const LOADS = 4;
const CHAINS = 16;
const MATRICES = 8;

/** A kernel of the tool's own, on a source and a target buffer. */
function probe(name: string, body: string, head = '', element = 'vec4u'): PipelineSpec {
  const text = `${head}
@group(0) @binding(0) var<storage, read> source: array<${element}>;
@group(0) @binding(1) var<storage, read_write> sink: array<${element}>;
@compute @workgroup_size(${GROUP})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let first = group.x * ${GROUP * LOADS} + local;
  ${body}
}`;
  return {
    key: `probe ${name}`,
    text,
    entry: 'main',
    constants: {},
    layout: [
      { group: 0, binding: 0, type: 'read-only-storage' },
      { group: 0, binding: 1, type: 'storage' },
    ],
  };
}

const times = (count: number, line: (index: number) => string, between = '\n'): string =>
  Array.from({ length: count }, (_, index) => line(index)).join(between);

const loads = times(LOADS, (at) => `let v${at} = source[first + ${at * GROUP}];`);
const stores = (value: (at: number) => string): string =>
  times(LOADS, (at) => `sink[first + ${at * GROUP}] = ${value(at)};`);

/** Varied bits: zeros can move faster than real data does. */
export const WRITE = probe(
  'write',
  stores((at) => `(vec4u(1, 3, 5, 7) * first + ${at}) * 0x9e3779b9u`),
);
export const COPY = probe('copy', loads + stores((at) => `v${at}`));
/** The store hardly ever happens, but keeps the loads from being dropped. */
export const READ = probe(
  'read',
  `${loads} let sum = ${times(LOADS, (at) => `v${at}`, ' + ')};
  if (all(sum == vec4u(1))) { sink[0] = sum; }`,
);

export const IDLE = probe('idle', 'if (local == 0) { sink[0] = vec4u(); }');

export interface ArithmeticProbe {
  pipeline: PipelineSpec;
  flopsPerWorkgroup: number;
}

export const fmaProbe = (turns: number): ArithmeticProbe => ({
  pipeline: probe(
    `fma ${turns}`,
    `let factor = unpack4x8snorm(source[local].x);
    ${times(CHAINS, (at) => `var c${at} = factor + ${at};`)}
    for (var turn = 0; turn < ${turns}; turn++) {
      ${times(CHAINS, (at) => `c${at} = fma(c${at}, factor, c${at});`)}
    }
    sink[first] = bitcast<vec4u>(${times(CHAINS, (at) => `c${at}`, ' + ')});`,
  ),
  flopsPerWorkgroup: GROUP * turns * CHAINS * 4 * 2,
});

/** As one workgroup, it keeps a GPU busy and draws next to no power. */
export const PACER = fmaProbe(4096).pipeline;

/** With square matrices of this `side`, which the adapter may refuse. */
export function matrixProbe(turns: number, side: number, subgroupSize: number): ArithmeticProbe {
  const [shape, area] = [`${side}, ${side}`, side * side];
  const body = `
    let left = subgroupMatrixLoad<subgroup_matrix_left<f16, ${shape}>, row_major>(&source, 0, ${side});
    let right = subgroupMatrixLoad<subgroup_matrix_right<f16, ${shape}>, col_major>(&source, 0, ${side});
    ${times(MATRICES, (at) => `var c${at} = subgroup_matrix_result<f32, ${shape}>(${at});`)}
    for (var turn = 0; turn < ${turns}; turn++) {
      ${times(MATRICES, (at) => `c${at} = subgroupMatrixMultiplyAccumulate(left, right, c${at});`)}
    }
    ${times(MATRICES, (at) => `subgroupMatrixStore<row_major>(&sink, (group.x * ${MATRICES} + ${at}) * ${area}, c${at}, ${side});`)}`;
  const head = 'enable f16; enable chromium_experimental_subgroup_matrix;';
  return {
    pipeline: probe(`matrix ${turns} ${side}`, body, head, 'f32'),
    flopsPerWorkgroup: (GROUP / subgroupSize) * turns * MATRICES * 2 * side ** 3,
  };
}

export const probeDispatch = (
  { key }: PipelineSpec,
  source: PlanRange,
  sink: PlanRange,
  workgroups = Math.max(source.size, sink.size) / (GROUP * LOADS * 16),
): Step => ({
  op: 'dispatch',
  pipeline: key,
  bindings: [source, sink],
  workgroups: [workgroups, 1, 1],
});
