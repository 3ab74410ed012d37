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
    ['Math.tanh(x)', 'x[i]', /^note: The values are those of x, unchanged\./],
  ])('%s as %s', async (formula, value, says) => {
    expect(await faulty(formula, value)).toEqual([expect.stringMatching(says)]);
  });

  test('a wrong function of them gets no cause', async () => {
    expect(await faulty('x * Math.tanh(gate)', 'x[i] * gate[i] / (1 + abs(gate[i]))')).toEqual([]);
  });

  test('pairs of neighbours are told from halves', async () => {
    const angle = '0.1 * f32(i / 32 + 1)';
    const turned = `x[i] * cos(${angle}) + select(-1.0, 1.0, i % 2 == 1) * x[i ^ 1] * sin(${angle})`;
    const wanted = `x * Math.cos(0.1 * ((i >> 5) + 1)) + (i & 16 ? 1 : -1) * all.x.data[i ^ 16] * Math.sin(0.1 * ((i >> 5) + 1))`;
    expect(await faulty(wanted, turned)).toEqual([
      expect.stringMatching(
        /^permuted: The kernel rotates pairs of neighbours, and the reference pairs of columns that are 16 apart/,
      ),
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

  test('gets only a note against a dump, which cannot be made again', async () => {
    expect(await against('y.npy', { 'k.wgsl': kernel(0, 48), 'y.npy': npy(product(K)) })).toEqual([
      expect.stringMatching(
        /^note: The kernel ignores a in columns from 48 on.* more than 48 of 53 columns/,
      ),
    ]);
  });

  test('is not blamed for terms that the reference leaves out too, or that a param does', async () => {
    const wrong = kernel(0, 48, `abs(b[k * ${N} + i % ${N}])`);
    expect(await against(SHADER, { 'k.wgsl': wrong, 'right.wgsl': kernel(0, 48) })).toEqual([]);
    const dump = { 'k.wgsl': wrong, 'y.npy': npy(product(48)) };
    expect(await against('y.npy', dump, { params: { USED: 48 } })).toEqual([]);
  });
});
