import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARK } from '../../src/core/compare/pair';
import { ELEMENT_STATE } from '../../src/core/protocol/detail';
import { EngineContext } from '../../src/main/engine/context';
import { detailApi } from '../../src/main/engine/detail';
import { noise, pairOf, tensor } from './tensors';

function open(pair) {
  const context = new EngineContext();
  return { api: detailApi(context), row: { runId: context.results.keep([pair]), row: 0 } };
}

test('a row gives its first and worst elements, with bits and neighbours', async () => {
  const { api, row } = open(pairOf([1, 2.5, 3, 4, 7, 6], [1, 2, 3, 4, 5, 6], { shape: [2, 3] }));
  const detail = await api.rowDetail(row);
  expect(detail.map).toEqual({ rows: 2, columns: 3, wrapped: false });
  expect(detail.first).toMatchObject({
    index: [0, 1],
    got: { text: '2.5', bits: '0x40200000' },
    ref: { text: '2', bits: '0x40000000' },
    error: 0.5,
    ulp: 0x200000,
    state: 'mismatch',
  });
  expect(detail.first.neighbours.map(({ flat }) => flat)).toEqual([0, 1, 2, 3, 4]);
  expect(detail.worst.map(({ index }) => index)).toEqual([
    [1, 1],
    [0, 1],
  ]);
  expect(detail.histogram).toMatchObject({ exact: 4, nonFinite: 0 });
  expect(detail.histogram.bins.map(({ from, count }) => [from, count])).toEqual([
    [0.5, 1],
    [1, 0],
    [2, 1],
  ]);
  expect(detail.smallestLimits).toEqual([{ relL1: 0.12 }, { atol: 2.1 }]);
});

test.each([[[1100, 1000]], [[1_100_000]], [[137_500, 8]]])(
  'in %j, a bad, a NaN and an unwritten element show at every zoom',
  async (shape) => {
    const ref = noise(1_100_000);
    const places = { mismatch: 123_457, nonFinite: 654_321, unwritten: 1_099_999 };
    const got = ref.with(places.mismatch, 99).with(places.nonFinite, NaN);
    const marks = new Uint8Array(ref.length).with(places.unwritten, MARK.unwritten);
    const { api, row } = open(pairOf(got, ref, { shape, marks }));
    const { map, worst } = await api.rowDetail(row);
    expect(worst.map(({ state }) => state)).toEqual(['unwritten', 'nonFinite', 'mismatch']);
    for (const [state, flat] of Object.entries(places)) {
      const [y, x] = [Math.floor(flat / map.columns), flat % map.columns];
      for (const reach of [1e6, 301, 40, 2]) {
        const viewport = { row: y - reach, column: x - reach, rows: 2 * reach, columns: 2 * reach };
        const tile = await api.errorTile(row, { ...viewport, cellRows: 50, cellColumns: 70 });
        const cell =
          Math.floor((y - tile.viewport.row) / tile.rowsPerCell) * tile.viewport.cellColumns +
          Math.floor((x - tile.viewport.column) / tile.columnsPerCell);
        expect([tile.states[cell], tile.worst[cell]]).toEqual([ELEMENT_STATE[state], flat]);
        expect(tile.states.length).toBeLessThanOrEqual(50 * 70);
      }
    }
    expect(await api.nextMismatch(row, places.mismatch, 1)).toBe(places.nonFinite);
    expect(await api.nextMismatch(row, places.unwritten, 1)).toBe(places.mismatch);
    expect(await api.nextMismatch(row, 0, -1)).toBe(places.unwritten);
  },
);

test('rows without elements, and places outside a row, are refused plainly', async () => {
  const unfit = open({ got: tensor([1, 2]), ref: tensor([1, 2, 3]), limits: {} });
  expect(await unfit.api.rowDetail(unfit.row)).toBeNull();
  const { api, row } = open(pairOf([1], [1]));
  expect(await api.nextMismatch(row, 0, 1)).toBeNull();
  await expect(api.elementDetail(row, 1)).rejects.toThrow('an element below 1');
  const empty = open(pairOf([], [], { shape: [0, 4] }));
  expect(await empty.api.rowDetail(empty.row)).toMatchObject({ first: null, worst: [] });
});

const FAULTS = [NaN, Infinity, -Infinity, 1e30, 0, -0, 7];

test('the map, the histogram and the worst list agree with a plain loop', async () => {
  const setting = fc.record({
    shape: fc.constantFrom([67, 101], [5003], [700, 7], [3, 2050]),
    limits: fc.constantFrom({}, { atol: 1e-3, rtol: 0 }, { exact: true }, { nonFinite: 'match' }),
    dtype: fc.constantFrom('f32', 'f64'),
    faults: fc.array(fc.tuple(fc.nat(4899), fc.constantFrom(...FAULTS), fc.boolean()), {
      maxLength: 30,
    }),
  });
  const property = fc.asyncProperty(setting, async ({ shape, limits, dtype, faults }) => {
    const count = shape.reduce((a, b) => a * b);
    // From 1 to 2, so that the defaults allow every element an error from 4e-4 to 8e-4.
    const ref = Float32Array.from({ length: count }, (_, at) => 1 + ((at * 37) % 101) / 101);
    const got = ref.map(
      (value, at) => value + [0, 1e-6, -1e-5, 0, 1e-2][at % 5] * (1 + at / count),
    );
    for (const [at, value, isShared] of faults) {
      got[at] = value;
      if (isShared && !Number.isFinite(value)) ref[at] = value;
    }
    const allowed = limits.exact ? 0 : 1e-3;
    const elements = Array.from(got, (value, flat) => {
      const error = Math.abs(value - ref[flat]);
      if (Number.isFinite(error))
        return { flat, error, state: ELEMENT_STATE[error > allowed ? 'mismatch' : 'pass'] };
      const isMatched = limits.nonFinite && Object.is(value, ref[flat]);
      return { flat, error: 0, state: ELEMENT_STATE[isMatched ? 'pass' : 'nonFinite'], odd: true };
    });

    const sides = [got, ref].map((values) => tensor([...values], shape, dtype));
    const { api, row } = open({ got: sides[0], ref: sides[1], limits });
    const { map, histogram, worst } = await api.rowDetail(row);
    const whole = { row: 0, column: 0, ...map, cellRows: map.rows, cellColumns: map.columns };
    const tile = await api.errorTile(row, whole);
    const differs = ({ flat, state, error }) =>
      tile.states[flat] !== state || tile.errors[flat] !== error;
    expect(elements.find(differs)).toBeUndefined();
    const counted = (isIn) => elements.filter(isIn).length;
    expect(histogram.nonFinite).toBe(counted(({ odd }) => odd));
    expect(histogram.exact).toBe(counted(({ odd, error }) => !odd && error === 0));
    for (const { from, to, ...bin } of histogram.bins.filter((each) => each.count > 0)) {
      const own = elements.filter(({ error }) => error >= from && error < to);
      const mismatches = own.filter(({ state }) => state > ELEMENT_STATE.pass).length;
      expect(bin).toEqual({ count: own.length, mismatches });
    }
    expect(histogram.bins.reduce((sum, bin) => sum + bin.count, 0)).toBe(counted((e) => e.error));
    elements.sort((a, b) => b.state - a.state || b.error - a.error || a.flat - b.flat);
    expect(worst.map(({ flat }) => flat)).toEqual(elements.slice(0, 16).map(({ flat }) => flat));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('neighbours in one cell of a large map are all among the worst', async () => {
  const ref = noise(4_400_000);
  const got = ref.slice();
  const places = [2_000_000, 2_000_001, 2_002_000, 4_399_999, 0];
  for (const [rank, flat] of places.entries()) got[flat] += 99 - 10 * rank;
  const { api, row } = open(pairOf(got, ref, { shape: [2200, 2000] }));
  expect((await api.rowDetail(row)).worst.map(({ flat }) => flat)).toEqual(places);
});
