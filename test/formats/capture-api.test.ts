import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { captureApi } from '../../src/main/engine/capture';
import { EngineContext } from '../../src/main/engine/context';
import { folderWith } from '../project/scratch';
import { DATA, ggufFile, npyFile, sample } from './files';

function start(content?) {
  const context = new EngineContext();
  onTestFinished(() => context.close());
  const capture = { path: join(folderWith({ dump: content ?? '' }), 'dump') };
  return { context, api: captureApi(context), capture, address: { capture, tensor: 0 } };
}

const MATRIX = { rowAxis: 0, columnAxis: 1, index: [0, 0] };

test.each([
  ['C order', false, MATRIX],
  ['Fortran order', true, MATRIX],
  ['swapped axes', false, { ...MATRIX, rowAxis: 1, columnAxis: 0 }],
])('one NaN and one outlier survive every zoom, in %s', async (_, fortran, plane) => {
  const size = 3001;
  const values = new Float32Array(size * size).map((_, at) => 100 + Math.sin(at));
  // The outlier is nearer to zero than all the rest, and a larger one lies right beside it.
  const faults = [
    [1501, 1203, NaN],
    [700, 2001, -1],
    [700, 2000, 1e9],
  ];
  const isTransposed = fortran || plane.rowAxis === 1;
  for (const [row, column, value] of faults)
    values[isTransposed ? column * size + row : row * size + column] = value;
  const { api, address } = start(npyFile('<f4', [size, size], values, fortran));
  const views = [
    [0, size, 0, size],
    [1, 2999, 3, 2990],
    [699, 2800, 0, 2001],
    [1400, 1502, 1203, 1300],
    [0, size, 2001, size],
  ];
  for (const [top, bottom, left, right] of views) {
    const view = { rows: [top, bottom], columns: [left, right], height: 90, width: 300 };
    const tile = await api.valueTile(address, plane, view);
    const shown = faults.filter(
      ([row, column]) => row >= top && row < bottom && column >= left && column < right,
    );
    const pixelOf = ([row, column]) =>
      Math.floor((row - top) / tile.rowsPerPixel) * tile.width +
      Math.floor((column - left) / tile.columnsPerPixel);
    const wanted = new Map(
      shown.map((fault) => [pixelOf(fault), [fault[0] * size + fault[1], fault[2]]]),
    );
    const odd = [...tile.values.keys()].filter(
      (pixel) => !(Math.abs(tile.values[pixel] - 100) <= 1),
    );
    expect(new Map(odd.map((pixel) => [pixel, [tile.places[pixel], tile.values[pixel]]]))).toEqual(
      wanted,
    );
  }
});

test('any plane of a tensor gives the values at its indices', async () => {
  const shape = [3, 4, 5, 6];
  const { api, address } = start(npyFile('<i4', shape, Int32Array.from(Array(360).keys())));
  const axes = fc.shuffledSubarray([0, 1, 2, 3, null], { minLength: 2, maxLength: 2 });
  const indices = fc.tuple(...shape.map((size) => fc.nat(size - 1)));
  const property = fc.asyncProperty(axes, indices, async ([rowAxis, columnAxis], index) => {
    const [rows, columns] = [shape[rowAxis] ?? 1, shape[columnAxis] ?? 1];
    const wanted = Array.from({ length: rows * columns }, (_, at) => {
      const place = { ...index, [rowAxis]: Math.floor(at / columns), [columnAxis]: at % columns };
      return shape.reduce((flat, size, axis) => flat * size + place[axis], 0);
    });
    const [plane, area] = [
      { rowAxis, columnAxis, index },
      { rows: [0, rows], columns: [0, columns] },
    ];
    expect(await api.valueGrid(address, plane, area)).toEqual(wanted.map(String));
    expect([
      ...(await api.valueTile(address, plane, { ...area, height: 9, width: 9 })).values,
    ]).toEqual(wanted);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('figures and histograms leave out what is not finite', async () => {
  const { api, capture, address } = start(
    npyFile('<f8', [7], Float64Array.of(0, -3, NaN, 5, 5, 0.75, -Infinity)),
  );
  expect(await api.captureStats(capture, 0, 'a')).toEqual([
    {
      min: -3,
      max: 5,
      mean: 1.55,
      minAt: 1,
      maxAt: 3,
      zeros: 1,
      nan: 1,
      infinite: 1,
      firstNonFinite: 2,
      firstNan: 2,
    },
  ]);
  const { byValue, byMagnitude } = await api.valueHistogram(address, 'a');
  const filled = byValue.filter(({ count }) => count > 0);
  expect(filled.map(({ from, count }) => [from, count])).toEqual([
    [-3, 1],
    [0, 1],
    [0.75, 1],
    [4.875, 2],
  ]);
  expect(byMagnitude.map(({ from, count }) => [from, count])).toEqual([
    [0.5, 1],
    [1, 0],
    [2, 1],
    [4, 2],
  ]);
});

test.each([
  [[1.7e308, 1.7e308, -1.7e308], 1.7e308 / 3],
  [[2, 2], 2],
  [[1, 1 + 2 ** -52], 1],
])('%j has a finite mean and a whole histogram', async (values, mean) => {
  const { api, address } = start(npyFile('<f8', [values.length], Float64Array.from(values)));
  expect((await api.tensorStats(address, 'a')).mean).toBe(mean);
  const { byValue } = await api.valueHistogram(address, 'a');
  expect(byValue.reduce((sum, { count }) => sum + count, 0)).toBe(values.length);
});

test.each(['fortran.npy', 'stored.npz', 'dict.pt'])(
  'a cell of %s points at its bytes in the file',
  async (file) => {
    const address = {
      capture: { path: join(DATA, 'samples', file) },
      tensor: file === 'dict.pt' ? 2 : 0,
    };
    const { value, bits, fields, stored } = await start().api.cellDetail(address, 6);
    const bytes = sample(`samples/${file}`);
    expect(bytes.readFloatLE(stored.byteOffset)).toBe(value);
    expect([Number(bits), parseInt(fields.join(''), 2)]).toEqual(
      Array(2).fill(bytes.readUInt32LE(stored.byteOffset)),
    );
    expect(fields.map(({ length }) => length)).toEqual([1, 8, 23]);
  },
);

test('a cell of a block type has its scale and code', async () => {
  const file = ggufFile(
    [{ name: 'w', sizes: [64], type: 2, offset: 0 }],
    `${'\0'.repeat(18)}\0\x38\0\xb3${'\0'.repeat(14)}`,
  );
  const { api, address } = start(file);
  expect(await api.cellDetail(address, 49)).toMatchObject({
    value: 1.5,
    block: { index: 1, element: 17, scale: 0.5, code: 11, level: 3 },
    stored: { byteOffset: file.indexOf(0xb3) },
  });
});

test('a huge tensor shows any row at once, and reading all of it can be stopped', async () => {
  const rows = 40_000_000;
  const header = ggufFile([{ name: 'table', sizes: [160, rows], type: 20, offset: 0 }], '');
  const { context, api, capture, address } = start(header);
  truncateSync(capture.path, header.length + rows * 90);
  const reading = api.tensorStats(address, 'all');
  expect(
    await api.valueGrid(address, MATRIX, { rows: [rows - 1, rows], columns: [157, 160] }),
  ).toEqual(['-0', '-0', '-0']);
  context.lanes.stop('all');
  await expect(reading).rejects.toThrow('Stopped');
});

test('a file that changes gives new figures once it is opened again', async () => {
  const { api, capture, address } = start(npyFile('<f4', [1], Float32Array.of(1)));
  expect((await api.tensorStats(address, 'a')).max).toBe(1);
  writeFileSync(capture.path, npyFile('<f4', [1], Float32Array.of(2)));
  await api.openCapture(capture);
  expect((await api.tensorStats(address, 'a')).max).toBe(2);
});

test('an unknown file asks for a layout, and previews one', async () => {
  const { api, capture } = start(Buffer.from(Int16Array.of(1, -2, 3, 4).buffer));
  expect(await api.openCapture(capture)).toBeNull();
  const { tensors } = await api.previewCapture({
    ...capture,
    raw: { dtype: 'i16', shape: [-1, 2] },
  });
  expect(tensors).toMatchObject([
    { shape: [2, 2], firstValues: ['1', '-2', '3', '4'], stats: { min: -2 } },
  ]);
});
