import { describe, expect, test } from 'vitest';
import { doubling, elementwise, run } from '../run/cases';

const said = ({ findings }) => findings.map(({ kind, message }) => `${kind}: ${message}`);

const noisy = (expectation, tensors = {}) =>
  doubling({
    tensors: { x: { shape: ['N'], random: 'uniform', range: [-3, 3] }, ...tensors },
    params: { N: 1003 },
    stage: { expect: { y: expectation } },
  });

describe("this adapter's sin and cos", () => {
  const spec = noisy({ ref: { formula: 'sin(x) * cos(100 * floor(x))' } });
  const swiftShader = { adapter: { name: 'swiftshader' } };
  const kernel = (wave) => ({
    'k.wgsl': elementwise(`y[i] = ${wave} * cos(vec2(0, 100 * floor(x[i]))).y;`),
  });

  test('are blamed where exact ones pass, and the proposed limit holds', async () => {
    const result = await run(spec, kernel('sin(x[i])'), swiftShader);
    expect(result.findings).toMatchObject([{ kind: 'precision', line: 8 }]);
    const [, relL1] = /exact ones makes the row pass.*"relL1: (.*)"/.exec(
      result.findings[0].message,
    );
    const eased = noisy({ ...spec.stages[0].expect.y, relL1: Number(relL1) });
    expect((await run(eased, kernel('sin(x[i])'), swiftShader)).verdict).toBe('pass');
  });

  test('are not blamed for a fault of the same size', async () => {
    const result = await run(spec, kernel('sin(x[i] * 1.0001)'), swiftShader);
    expect([result.verdict, ...said(result)]).toEqual(['fail']);
  });
});

describe('a long sum', () => {
  const spec = {
    tensors: { x: { shape: [4, 1 << 15], random: 'uniform', range: [0, 1] }, y: { shape: [4] } },
    stages: [
      {
        name: 'sum',
        shader: 'k.wgsl',
        workgroups: [1],
        expect: { y: { ref: { module: 'sums.ts' }, relL1: 2e-7 } },
      },
    ],
  };
  const files = (first) => ({
    'k.wgsl': elementwise(
      `var s = 0.0; for (var k = ${first}u; k < 32768; k++) { s += x[i * 32768 + k]; } y[i] = s;`,
    ),
    'sums.ts': `export default ({ x }) => [0, 1, 2, 3].map((row) =>
      x.data.subarray(row << 15, (row + 1) << 15).reduce((a, b) => a + b));`,
  });

  test('is put down to its order, unless terms are missing', async () => {
    expect(said(await run(spec, files(0)))).toEqual([
      expect.stringMatching(/^precision: .*summing 32,768 terms/),
    ]);
    expect(said(await run(spec, files(64))).join()).not.toContain('precision');
  });
});

test('an approximation is not put down to rounding', async () => {
  const result = await run(noisy({ ref: { formula: 'x / (1 + exp(-x))' } }), {
    'k.wgsl': elementwise('y[i] = quantizeToF16(1.0) * x[i] / (1 + pow(2.718, -x[i]));'),
  });
  expect([result.verdict, ...said(result)]).toEqual(['fail']);
});

test('the dispatch is blamed for a tail only where a larger one reaches it', async () => {
  const stopping = (workgroups, limit) =>
    run(doubling({ params: { N: 1003 }, stage: { workgroups: [workgroups] } }), {
      'k.wgsl': elementwise(`if (i < ${limit}) { y[i] = 2 * x[i]; }`),
    });
  expect(said(await stopping(15, 1003))).toEqual([
    expect.stringContaining('The dispatch covers 960 of 1,003'),
  ]);
  expect(said(await stopping(16, 512))).toEqual([expect.stringMatching(/elements from 512 on\.$/)]);
});

test('a NaN that comes in is told from one that is made', async () => {
  const x = { shape: ['N'], formula: 'i == 70 ? nan : i + 1' };
  const result = await run(doubling({ tensors: { x } }), {
    'k.wgsl': elementwise('y[i] = 2 * x[i];'),
  });
  expect(said(result)).toEqual([expect.stringContaining('not clean: "x" holds NaN at [70]')]);
});

test('a later stage shows its own fault, without that of the stage before it', async () => {
  const stage = (name, shader, bind, formula) => ({
    name,
    shader,
    bind,
    workgroups: [2],
    expect: { [bind.y]: { ref: { formula } } },
  });
  const result = await run(
    {
      tensors: { x: { shape: [100], random: 'normal' }, a: { shape: [100] }, b: { shape: [100] } },
      stages: [
        stage('first', 'first.wgsl', { y: 'a' }, 'x'),
        stage('second', 'second.wgsl', { x: 'a', y: 'b' }, 'x'),
      ],
    },
    { 'first.wgsl': elementwise('y[i] = x[i ^ 1];'), 'second.wgsl': elementwise('y[i] = -x[i];') },
  );
  expect(result.findings).toMatchObject([
    { kind: 'permuted', stage: 'first', row: 0 },
    { kind: 'scaled', stage: 'second', row: 1, message: expect.stringContaining('Run alone') },
  ]);
});

test('a lost epsilon that passes is noted once over all steps', async () => {
  const result = await run(
    { ...noisy({ ref: { formula: 'x / sqrt(1 + 1e-5)' } }), steps: 3 },
    { 'k.wgsl': elementwise('y[i] = x[i];') },
  );
  expect(result).toMatchObject({ verdict: 'pass', findings: [{ kind: 'note', row: 0 }] });
});

describe('subgroup-size, on an adapter with 8 lanes', () => {
  const kernel = (body, top = '') => ({
    'k.wgsl': `enable subgroups;
${top}
@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(subgroup_size) size: u32) {
  var v = x[lane];
  ${body}
  y[lane] = v;
}`,
  });
  const spec = doubling({
    params: { N: 32 },
    tensors: { x: { shape: ['N'], random: 'normal' } },
    stage: { workgroups: [1] },
  });
  const found = async (...source) => {
    const { findings } = await run(spec, kernel(...source), { adapter: { subgroupSize: 8 } });
    return findings.find(({ kind }) => kind === 'subgroup-size');
  };

  test.each([
    ['for (var o = 16u; o > 0; o >>= 1) { v += subgroupShuffleXor(v, o); }'],
    ['for (var o = 1u; o < 32; o *= 2) { v += subgroupShuffleUp(v, o); }'],
    ['v = subgroupBroadcast(v, 31u);'],
    ['v = subgroupAdd(v);'],
    ['let warp = lane >> 5; v = subgroupMax(v) + f32(warp); workgroupBarrier();'],
    ['if (size != 32) { return; } v = subgroupAdd(v);'],
    ['v = subgroupAdd(v) / f32(WARP_SIZE); workgroupBarrier();', 'const WARP_SIZE = 32u;'],
  ])('%s assumes 32', async (...source) => {
    const { message, line } = await found(...source);
    expect(message).toContain("subgroups of 32, and this adapter's have 8");
    expect(line).toBe(source[1] ? 2 : 8);
  });

  test.each([
    ['for (var o = size / 2; o > 0; o >>= 1) { v += subgroupShuffleXor(v, o); }'],
    ['v += subgroupShuffleXor(v, 2u) + f32(lane % 4);'],
    ['v = subgroupAdd(v) * f32(lane / 8); workgroupBarrier();'],
    ['v += f32(lane / 16);'],
  ])('%s fails for another reason', async (body) => {
    expect(await found(body)).toBeUndefined();
  });
});
