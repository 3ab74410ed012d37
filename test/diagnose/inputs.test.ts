import { describe, expect, test } from 'vitest';
import { noise } from '../compare/tensors';
import { elementwise, run } from '../run/cases';
import { npy } from '../window/project';

const said = ({ findings }) => findings.map(({ kind, message }) => `${kind}: ${message}`);
const random = (shape, seed) => ({ shape, random: 'normal', seed });

const caseOf = (tensors, ref) => ({
  tensors,
  stages: [{ name: 'k', shader: 'k.wgsl', workgroups: [8], expect: { y: { ref } } }],
});

describe("a stage's own tensors", () => {
  const tensors = {
    x: random([16, 32], 1),
    gate: random([16, 32], 2),
    bias: random([32], 3),
    scale: random([16, 1], 4),
    y: random([16, 32], 5),
  };
  const spec = caseOf(tensors, { module: 'ref.ts', inputs: Object.keys(tensors) });
  const faulty = async (formula, value) =>
    said(
      await run(spec, {
        'ref.ts': `export default (all) => all.x.data.map((x, i) => {
          const [gate, y] = [all.gate.data[i], all.y.data[i]];
          const [bias, scale] = [all.bias.data[i % 32], all.scale.data[i >> 5]];
          return ${formula};
        });`,
        'k.wgsl': elementwise(`y[i] = ${value};`, { inputs: ['x', 'gate', 'bias', 'scale'] }),
      }),
    );

  test.each([
    [
      'x * gate + bias',
      'x[i] * gate[i]',
      /^shifted: The values lack a term: bias\..* never uses it/,
    ],
    ['x * gate + x', 'x[i] * gate[i]', /^shifted: The values lack a term: x\..* the row pass\.$/],
    ['x * gate + y', 'x[i] * gate[i]', /^shifted: The values lack a term: what y held before\./],
    ['x + bias', 'x[i] + 2 * bias[i % 32]', /^shifted: The values have a term too many: bias\./],
    ['x + gate / 4', 'x[i] + gate[i]', /^shifted: The values are too high by 0\.75 times gate\./],
    ['x * x * gate', 'x[i] * x[i]', /^scaled: The values lack a factor: gate\./],
    ['x * x * scale', 'x[i] * x[i]', /^scaled: The values lack a factor: scale\./],
    [
      'x * bias',
      'x[i] * pow(abs(bias[i % 32]), 2)',
      /^scaled: The values have a factor too many: bias/,
    ],
    [
      'y - x * gate',
      'y[i] + x[i] * gate[i]',
      /^scaled: What is added to what y held before .* times −1/,
    ],
    ['x * Math.tanh(gate)', 'gate[i] * tanh(x[i])', /^permuted: The kernel takes x for gate/],
    ['2 * x + 1', '1', /^note: Every value is 1\./],
    ['Math.tanh(x)', 'x[i]', /^note: The values are those of x, unchanged\./],
  ])('%s as %s', async (formula, value, says) => {
    expect(await faulty(formula, value)).toEqual([expect.stringMatching(says)]);
  });

  test('an output that no kernel stores to is unwritten', async () => {
    const result = await run(
      {
        ...caseOf({ ...tensors, z: { shape: [512] } }, { formula: 'x' }),
        stages: [{ ...spec.stages[0], bind: { y: 'z' }, expect: { y: { ref: 'x' } } }],
      },
      { 'k.wgsl': elementwise('y[i] = x[i];') },
    );
    expect(said(result)).toEqual([
      expect.stringMatching(/^unwritten: .* No kernel of this stage stores to it/),
    ]);
  });

  test('a wrong function of them gets no cause', async () => {
    expect(await faulty('x * Math.tanh(gate)', 'x[i] * gate[i] / (1 + abs(gate[i]))')).toEqual([]);
  });

  test('pairs of neighbours are told from halves, though position 0 is right', async () => {
    const angle = '0.1 * f32(i / 128)';
    const turned = `x[i] * cos(${angle}) + select(-1.0, 1.0, i % 2 == 1) * x[i ^ 1] * sin(${angle})`;
    const wanted = `x * Math.cos(0.1 * (i >> 7)) + (i & 16 ? 1 : -1) * all.x.data[i ^ 16] * Math.sin(0.1 * (i >> 7))`;
    expect(await faulty(wanted, turned)).toEqual([
      expect.stringMatching(
        /^permuted: The kernel rotates pairs of neighbours, and the reference pairs of columns that are 16 apart/,
      ),
      expect.stringMatching(/^region: It is wrong only in rows from 4 on/),
    ]);
  });
});

describe('a product whose loop misses terms', () => {
  const [M, K, N] = [16, 53, 32];
  const [a, b] = [noise(M * K, 1), noise(K * N, 2)];
  const product = (terms) =>
    Array.from({ length: M * N }, (_, at) => {
      let sum = 0;
      for (let k = 0; k < terms; k++) sum += a[Math.floor(at / N) * K + k] * b[k * N + (at % N)];
      return sum;
    });
  const tensors = {
    a: { values: [...a], shape: [M, K] },
    b: { values: [...b], shape: [K, N] },
    y: { shape: [M, N] },
  };
  const kernel = (from, to, term = `b[k * ${N} + i % ${N}]`) =>
    elementwise(
      `var s = 0.0; for (var k = ${from}u; k < ${to}; k++) { s += a[i / ${N} * ${K} + k] * ${term}; } y[i] = s;`,
      { inputs: ['a', 'b'] },
    );
  const against = async (ref, files, more) =>
    said(await run({ ...caseOf(tensors, ref), ...more }, files));
  const SHADER = { shader: 'right.wgsl' };

  test.each([
    [0, 48, 'columns from 48 on (the tail after whole tiles of 8)'],
    [0, 52, 'column 52 (the last)'],
    [0, 23, 'columns from 23 on'],
    [1, 53, 'column 0'],
  ])('from %i to %i, against a kernel', async (from, to, place) => {
    expect(
      await against(SHADER, { 'k.wgsl': kernel(from, to), 'right.wgsl': kernel(0, K) }),
    ).toEqual([
      `region: The kernel ignores a in ${place}: other values there change no bit of the output, and do change the reference.`,
    ]);
  });

  test('names the odd terms that a tree loses, and not just the last', async () => {
    const files = {
      'k.wgsl': kernel(0, K).replace('k++', 'k += 2').replace('k < 53', 'k < 52'),
      'right.wgsl': kernel(0, K),
    };
    expect((await against(SHADER, files)).join()).not.toContain('last');
    const even = { ...tensors, a: random([M, 64], 1), b: random([64, N], 2) };
    const over = (step) => kernel(0, 64).replace(`* ${K}`, '* 64').replace('k++', `k += ${step}`);
    expect(
      await against(SHADER, { 'k.wgsl': over(2), 'right.wgsl': over(1) }, { tensors: even }),
    ).toEqual([expect.stringContaining('The kernel ignores a in the odd columns')]);
  });

  test('is told from one that reads an operand transposed', async () => {
    const files = { 'k.wgsl': kernel(0, K, `b[i % ${N} * ${K} + k]`), 'y.npy': npy(product(K)) };
    expect(await against('y.npy', files)).toEqual([
      'transposed: The kernel reads b with its last two axes swapped. Running it on the transpose makes the row pass.',
    ]);
  });

  test('gets no note where the other operand is zero', async () => {
    const sparse = {
      ...tensors,
      b: { values: [...b.slice(0, -N), ...Array(N).fill(0)], shape: [K, N] },
    };
    const files = {
      'k.wgsl': kernel(0, K, `abs(b[k * ${N} + i % ${N}])`),
      'y.npy': npy(product(K - 1)),
    };
    expect(await against('y.npy', files, { tensors: sparse })).toEqual([]);
  });

  test('gets only a note against a dump, which cannot be made again', async () => {
    expect(await against('y.npy', { 'k.wgsl': kernel(0, 48), 'y.npy': npy(product(K)) })).toEqual([
      expect.stringMatching(/^note: The kernel ignores a in columns from 48 on.* uses all 53/),
    ]);
  });

  test('is not blamed for terms that the reference leaves out too, or that a param does', async () => {
    const wrong = kernel(0, 48, `abs(b[k * ${N} + i % ${N}])`);
    expect(await against(SHADER, { 'k.wgsl': wrong, 'right.wgsl': kernel(0, 48) })).toEqual([]);
    const dump = { 'k.wgsl': wrong, 'y.npy': npy(product(48)) };
    expect(await against('y.npy', dump, { params: { USED: 48 } })).toEqual([]);
  });
});

test.each([
  ['(row[c] - mean) / variance', 'times a factor of its own'],
  ['row[c] / sqrt(variance)', 'plus a constant of its own, as from a wrong mean'],
])('a layer norm that computes %s is seen through its weight and bias', async (value, says) => {
  const norm = (inner) =>
    elementwise(
      `var row = array<f32, 32>(); var mean = 0.0; var variance = 0.0; let c = i % 32;
      for (var k = 0u; k < 32; k++) { row[k] = x[i - c + k]; mean += row[k] / 32; }
      for (var k = 0u; k < 32; k++) { variance += (row[k] - mean) * (row[k] - mean) / 32; }
      y[i] = ${inner} * gamma[c] + beta[c];`,
      { inputs: ['x', 'gamma', 'beta'] },
    );
  const tensors = {
    x: random([16, 32], 1),
    gamma: random([32], 2),
    beta: random([32], 3),
    y: { shape: [16, 32] },
  };
  const files = { 'k.wgsl': norm(value), 'right.wgsl': norm('(row[c] - mean) / sqrt(variance)') };
  expect(said(await run(caseOf(tensors, { shader: 'right.wgsl' }), files))).toEqual([
    expect.stringMatching(
      new RegExp(`^scaled: Before gamma .*applied, each row is the reference's ${says}`),
    ),
  ]);
});

test.each([
  [
    { x: [16, 64] },
    'x[i / 32 * 64 + i % 32 + 32 * SIDE] * tanh(x[i / 32 * 64 + i % 32 + 32 * (1 - SIDE)])',
    'takes each half of a row of x for the other',
  ],
  [
    { x: [16, 32], w: [32, 3] },
    'x[i] * w[i % 32 * 3 + 2 * SIDE] + x[(i + 1) % 512] * w[i % 32 * 3 + 1]',
    'reads w backwards along its last axis',
  ],
])('of %j, a misread input is named', async (shapes, value, says) => {
  const inputs = Object.keys(shapes);
  const tensors = Object.fromEntries(inputs.map((name, at) => [name, random(shapes[name], at)]));
  const kernel = (side) => elementwise(`y[i] = ${value.replaceAll('SIDE', side)};`, { inputs });
  const spec = caseOf({ ...tensors, y: { shape: [16, 32] } }, { shader: 'right.wgsl' });
  expect(said(await run(spec, { 'k.wgsl': kernel(1), 'right.wgsl': kernel(0) }))).toEqual([
    expect.stringContaining(says),
  ]);
});
