import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addParcel, intoParcels } from '../../src/core/protocol/parcels';
import { withParcels } from '../../src/main/rpc/parcels';
import { namesPerPlace, worstByPlace } from '../../src/renderer/src/results/chart-points';
import { indexOf } from '../../src/renderer/src/stores/row-index';

const repeated = (length, item) => Array.from({ length }, (_, index) => item(index));

function sent(answer) {
  const { head, parcels } = structuredClone(intoParcels(answer));
  const sizes = [head, ...parcels].map((part) => JSON.stringify(part).length);
  for (const parcel of parcels) addParcel(head, parcel);
  return { received: head, largest: Math.max(...sizes) };
}

test('an answer arrives as it was, in parts of bounded size, however its lists nest', () => {
  const leaf = fc.constantFrom(1.5, 'é"', null, true, NaN, -0, -Infinity, Uint8Array.of(7));
  const shape = fc.constantFrom([60_000, 1], [3, 30_000], [300, 300], [2, 2], [0, 0]);
  const property = fc.property(shape, leaf, fc.nat(59_999), ([outer, inner], odd, place) => {
    const make = () => ({
      name: 'kept',
      result: {
        rows: repeated(outer, (row) => ({
          row,
          cells: repeated(inner, (cell) => (row * inner + cell === place ? odd : cell)),
        })),
      },
    });
    const answer = make();
    const { received, largest } = sent(answer);
    const spelt = (value) =>
      JSON.stringify(value, (_, part) =>
        typeof part === 'number' && (!Number.isFinite(part) || Object.is(part, -0))
          ? `${part} ${1 / part}`
          : part instanceof Uint8Array
            ? `bytes ${part}`
            : part,
      );
    expect(spelt(received) === spelt(make())).toBe(true);
    expect(spelt(answer) === spelt(make())).toBe(true);
    expect(largest).toBeLessThan(300_000);
  });
  fc.assert(property, { seed: 1, numRuns: 12 });
});

test('a short answer is not parcelled, and a lost parcel is an error, never a shorter list', async () => {
  const api = withParcels({ list: async (length) => repeated(length, (index) => index) });
  expect(await api.list(3)).toEqual([0, 1, 2]);
  const { $parcels, head } = await api.list(50_000);
  for (let index = 0; index < $parcels.count; index++)
    addParcel(head, await api.parcel($parcels.id, index));
  expect(head).toEqual(repeated(50_000, (index) => index));
  expect(() => api.parcel($parcels.id, 0)).toThrow('no longer kept');
});

const row = (tensor, relL1, more = {}) => ({
  ...{ stage: null, tensor, step: 0, verdict: 'pass', count: 4, relL1 },
  ...{ limit: { text: '2e-5', relL1: 2e-5 }, ...more },
});

test('the chart of 100,000 rows has 400 places, and keeps a lone failure and a lone peak', () => {
  const rows = repeated(100_000, (index) => row(`t${index}`, 1e-7));
  rows[31_337] = row('small but failing', 1e-9, { verdict: 'fail' });
  rows[77_777] = row('peak', 1e-5);
  rows[99_999] = row('nan', 'NaN', { verdict: 'fail' });
  const index = indexOf(rows);
  const [page] = index.pages.values();
  expect([index.failures, page.least, page.most]).toEqual([[31_337, 99_999], 1e-9, 2e-5]);
  const points = worstByPlace(index, page.indices, namesPerPlace(page.named.length));
  expect(points).toHaveLength(400);
  expect(points).toEqual(expect.arrayContaining([31_337, 77_777, 99_999]));
});

test('a stage has one place in every step, and a condition has none', () => {
  const holds = { limit: { text: 'holds', relL1: null } };
  const rows = [
    row('b', 0),
    row('c', 0, holds),
    row('a', 0, { step: 1 }),
    row('b', 0, { step: 1 }),
  ];
  expect([...indexOf(rows).ranks]).toEqual([0, -1, 1, 0]);
});
