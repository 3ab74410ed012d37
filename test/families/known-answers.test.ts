// The generators and references of the shipped families, held to figures from outside them.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CODES } from '../../fixtures/fp8/reference';
import * as moeInputs from '../../fixtures/moe/inputs';
import * as moe from '../../fixtures/moe/reference';
import * as inputs from '../../fixtures/nvfp4/inputs';
import * as launcher from '../../fixtures/nvfp4/launcher';
import * as nvfp4 from '../../fixtures/nvfp4/reference';
import { DTYPES } from '../../src/core/dtypes';

const tensor = (values, ...shape) => ({ shape, bytes: values, data: Float64Array.from(values) });
const bits = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];

describe('fp8', () => {
  test.each([
    ['e4m3', 'f8_e4m3', { 0x38: 1, 0x7e: 448, 0x01: 2 ** -9, 0x7f: 0 }],
    ['e5m2', 'f8_e5m2', { 0x3c: 1, 0x7b: 57344, 0x01: 2 ** -16, 0x7c: 0 }],
  ])("%s has the format's values, with 0 for those that are not finite", (type, dtype, known) => {
    expect(Object.keys(known).map((code) => CODES[type][code])).toEqual(Object.values(known));
    const values = new Float64Array(256);
    DTYPES[dtype].decode(Uint8Array.from(values.keys()), values);
    const finite = values.map((value) => (Number.isFinite(value) ? value + 0 : 0));
    expect(CODES[type].map((value) => value + 0)).toEqual(finite);
  });
});

describe('moe', () => {
  function sums(HOSTED) {
    const params = { M: 3, N: 256, SLOTS: 9, PITCH: 9, CARDS: 8, HOSTED, BAD: 0, UNREAD: NaN };
    const sel = tensor(moeInputs.places({}, params), 3, 9);
    const w = tensor(moeInputs.weights({ sel }, params), 3, 9);
    const down = tensor(moeInputs.rows({ sel }, params), 3, 9, 256);
    return [moe.fused, moe.separate].map((sum) => sum({ down, w, sel }, params));
  }

  test.each([
    [0, [0x41210000, 0x41283d71, 0x4165e148]],
    [1, [0x40991eb8, 0x41033d71, 0x4161e148]],
  ])('the fused sum with HOSTED = %i has the known bits', (hosted, known) => {
    const [fused] = sums(hosted);
    expect([0, 256, 512].map((at) => bits(fused[at]))).toEqual(known);
  });

  test('rounding twice moves 231 of the 768 values', () => {
    const [fused, separate] = sums(0);
    expect(fused.filter((value, at) => value !== separate[at])).toHaveLength(231);
  });

  test('a fused step rounds once, even where f64 lands on a tie', () => {
    // 2^-24 (1 - 2^-46) is just short of half a step of the odd 1 + 2^-23.
    const [a, b, odd] = [2 ** -24 * (1 + 2 ** -23), 1 - 2 ** -23, 1 + 2 ** -23];
    expect(Math.fround(a * b + odd)).not.toBe(odd);
    expect(moe.fusedStep(a, b, odd)).toBe(odd);

    const whole = fc.integer({ min: -(2 ** 24), max: 2 ** 24 });
    const property = fc.property(whole, whole, whole, fc.nat(60), (x, y, z, shift) => {
      const exact = BigInt(x) * BigInt(y) + (BigInt(z) << BigInt(shift));
      const distance = (value) => (BigInt(value) - exact) ** 2n;
      const got = moe.fusedStep(x, y, z * 2 ** shift);
      const beside = [1 - 2 ** -23, 1 + 2 ** -23].map((factor) =>
        Math.trunc(Math.fround(got * factor)),
      );
      return beside.every((other) => distance(got) <= distance(other));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe.each([
  {
    CELL: 'gate_up',
    IN: 4096,
    OUT: 640,
    bytes: [0x41, 0x47, 0x46, 0x3e, 0xc8, 0xb0],
    gemm: -508.875838,
    lostScale: 4304.79541,
    sel: [19, 16, 6, 7, 20, 2, 5, 9],
    sweeps: { gate: 26.0693, up: -204.716 },
  },
  {
    CELL: 'down',
    IN: 640,
    OUT: 4096,
    bytes: [0x40, 0x43, 0x3d, 0x45, 0x16, 0xc8],
    gemm: -266.24154,
    lostScale: -2233.68994,
    sel: [16, 18, 29, 0, 19, 0, 19, 28],
    sweeps: { gate: -153.329, up: -75.9473 },
    combined: -0.39866,
  },
])('nvfp4 $CELL', ({ CELL, IN, OUT, ...known }) => {
  const params = { CELL, IN, OUT, ORIGINAL: 1, EXPERTS: 32, TOKENS: 64, SELECTED: 8, TERMS: false };
  const rowBytes = (IN / 64) * 36;
  const expectClose = (value, wanted, within = 5e-6) =>
    expect(Math.abs(value / wanted - 1)).toBeLessThan(within);

  /** y[0] needs only the first row of the first expert, and the first token. */
  const firstRow = () => inputs.bank({}, { ...params, BANK: 'prefill', EXPERTS: 1, OUT: 1 });
  function firstProduct(row) {
    const x = tensor(inputs.tokens({}, { ...params, TOKENS: 1 }), 1, IN);
    const amax = tensor(inputs.peaks({ x }), 1);
    const a = tensor(new Float64Array(IN), 1, IN);
    DTYPES.f16.decode(DTYPES.f16.encode(Float64Array.from(inputs.inUnits({ x, amax }))), a.data);
    const v1 = tensor(row, 1, 1, rowBytes);
    return nvfp4.grouped({ v1, routes: tensor([0], 1), a, amax }, params)[0];
  }

  test('the prefill bank and its first product are the known ones', () => {
    expect([...firstRow().subarray(0, 6)]).toEqual(known.bytes);
    expectClose(firstProduct(firstRow()), known.gemm);
  });

  test('the slot-major bytes give the product that the lost scale offset gave on CUDA', () => {
    const row = firstRow();
    const slotMajor = launcher.slotMajor({ v1: tensor(row, 1, 1, rowBytes) });
    for (let u = 4; u < IN / 16; u++) row[36 * (u >> 2) + (u & 3)] = slotMajor[u];
    // This figure alone was summed in f32, on tensor cores.
    expectClose(firstProduct(row), known.lostScale, 2e-5);
  });

  test('decode selects the known experts, and gives the known sums', () => {
    const sel = tensor(inputs.sel({}, params), 8);
    expect([...sel.data]).toEqual(known.sel);
    const x = tensor(inputs.token({}, params), IN / 32, 32);
    const d = tensor(
      inputs.peaks({ x }).map((peak) => peak / 127),
      IN / 32,
    );
    const q = tensor(inputs.quantised({ x, d }), IN);
    const swept = (BANK) => {
      const v1 = { bytes: inputs.bank({}, { ...params, BANK }), shape: [32, OUT, rowBytes] };
      return tensor(nvfp4.swept({ v1, sel, q, d }, params), 8, OUT);
    };
    const lines = swept('gate');
    expectClose(lines.data[0], known.sweeps.gate);
    expectClose(swept('up').data[0], known.sweeps.up);
    if (known.combined === undefined) return;
    const [w, md] = [inputs.routeWeights, inputs.expertScales].map((make) =>
      tensor(make({}, params)),
    );
    expectClose(nvfp4.combined({ lines, sel, w, md })[1], known.combined);
  });
});

test('nvfp4 routes its pairs to all 32 experts, in groups of 7 to 41', () => {
  const params = { ORIGINAL: 1, EXPERTS: 32, TOKENS: 64 };
  const routes = tensor(inputs.routes({}, params), 64, 8);
  expect([...routes.data.subarray(0, 8)]).toEqual([0, 23, 10, 28, 15, 31, 12, 8]);
  const offsets = launcher.groupOffsets({ routes }, params);
  const sizes = offsets.slice(1).map((end, group) => end - offsets[group]);
  expect([sizes.length, Math.min(...sizes), Math.max(...sizes)]).toEqual([32, 7, 41]);
});
