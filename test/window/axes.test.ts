import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mapLayout } from '../../src/core/detail/map-layout';
import { byIndices } from '../../src/renderer/src/components/heat-map/naming';
import { ticksOver } from '../../src/renderer/src/components/heat-map/ticks';
import { errorScale } from '../../src/renderer/src/results/error-scale';
import { indexOf } from '../../src/renderer/src/stores/row-index';

describe('the chart of errors', () => {
  const row = (relL1, more = { cosine: 1 }) => ({
    ...{ stage: null, tensor: `${relL1}`, step: 0, verdict: 'fail', count: 4, relL1 },
    ...{ limit: { text: '2e-5', relL1: 2e-5 }, ...more },
  });
  const scaleOf = (rows, px) => errorScale([...indexOf(rows).pages.values()][0], px);

  test.each([90, 300])('of %d px labels what is no number, clear of every number', (px) => {
    const rows = [row(0), row(1e-3), row('Infinity'), row('NaN'), row('NaN', {})];
    const { heightOf, labels, decades, min, max } = scaleOf(rows, px);
    const [zero, finite, ...above] = rows.map(heightOf);
    expect([zero, ...above].map((height) => labels.get(height))).toEqual([
      '0',
      'Inf',
      'NaN',
      'no figure',
    ]);
    expect(finite).toBeCloseTo(-3);
    expect(decades).toEqual([-5, -2]);
    expect([zero < -5, Math.min(...above) > -2]).toEqual([true, true]);
    const places = [...labels.keys()]
      .sort((a, b) => a - b)
      .map((at) => (px * (at - min)) / (max - min));
    expect([places[0] > 0, places.at(-1) < px]).toEqual([true, true]);
    for (const [at, place] of places.slice(1).entries())
      expect(place - places[at]).toBeGreaterThan(10);
  });

  test('has no lane that no row needs', () => {
    const { bands, min, max, labels } = scaleOf([row(1e-3)], 300);
    expect([bands, min, max]).toEqual([[], -5, -2]);
    expect([...labels.values()]).toEqual(['1e-5', '1e-4', '1e-3', '1e-2']);
  });
});

describe('the rows of an error map', () => {
  const namingOf = (shape) => byIndices({ shape, map: mapLayout(shape) });

  test.each([
    [[4, 40, 32], [0, 160], 6, '[0, 0] [1, 0] [2, 0] [3, 0]'],
    [[4, 40, 32], [50, 100], 6, '[1, 16] [2, 0] [2, 16]'],
    [[1, 6, 5, 8, 1], [0, 30], 3, '[0, 0, 0] [0, 2, 0] [0, 4, 0]'],
    [[2, 3, 5, 8], [0, 30], 2, '[0, 0, 0] [1, 0, 0]'],
    [[1, 40, 32], [0, 40], 3, '0 16 32'],
    [[64, 512], [0, 64], 1, '0 63'],
    [[64, 512], [5, 8], 1, '5 7'],
    [[4096], [0, 32], 4, '0 1024 2048 3072'],
    [[], [0, 1], 6, '0'],
  ])('of %j, from %j, with room for %d, are labelled %s', (shape, range, most, labels) => {
    const { row, rowSizes } = namingOf(shape);
    expect(ticksOver(range, most, rowSizes).map(row).join(' ')).toBe(labels);
  });

  test('have two ticks or more in any view, and no more than fit', () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 70 }), { minLength: 1, maxLength: 4 });
    const property = fc.property(
      sizes,
      fc.nat(),
      fc.nat(),
      fc.integer({ min: 1, max: 6 }),
      (axes, a, b, most) => {
        const rows = axes.reduce((count, size) => count * size);
        const [first, last] = [a % rows, b % rows].sort((x, y) => x - y);
        const ticks = ticksOver([first, last + 1], most, axes);
        expect(ticks.length).toBeGreaterThanOrEqual(first === last ? 1 : 2);
        expect(ticks.length).toBeLessThanOrEqual(most + 1);
        expect(ticks.filter((tick) => tick < first || tick > last)).toEqual([]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([
    [[4, 40, 32], [63, 64], [5, 6], '[1, 23, 5]'],
    [[4, 40, 32], [39, 41], [5, 6], '[0, 39, 5] to [1, 0, 5]'],
    [[40, 32], [2, 4], [5, 6], '[2–3, 5]'],
    [[4096], [2, 3], [5, 6], '[261]'],
  ])('of %j name rows %j and columns %j as %s', (shape, rows, columns, text) => {
    expect(namingOf(shape).area({ rows, columns })).toBe(text);
  });
});
