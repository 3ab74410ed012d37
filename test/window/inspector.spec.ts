import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { ggufFile, npyFile, pack, safetensorsFile } from '../formats/builders';
import { expect, test, type App } from './app';
import { npy, ramp, writeFiles } from './project';

function parts({ page }: App) {
  const tree = page.getByRole('grid', { name: 'Tensors of the capture' });
  const values = page.getByRole('grid', { name: 'Values' });
  const element = page.getByRole('group', { name: 'Selected element' });
  return {
    tree,
    values,
    element,
    title: page.getByRole('region', { name: 'Selected tensor' }).getByRole('heading'),
    trouble: page.getByRole('status', { name: 'Non-finite values' }),
    map: page.getByRole('application', { name: 'Heat map of values' }),
    index: element.getByRole('textbox', { name: 'Index' }),
    cell: values.getByRole('gridcell', { selected: true }),
    treeRow: tree.getByRole('row', { selected: true }),
  };
}

/** f32 tensors of one shape, stored in alphabetical order as the safetensors library does. */
function dump(tensors: Record<string, number[]>, shape: number[]) {
  const names = Object.keys(tensors).sort();
  const bytes = 4 * shape.reduce((a, b) => a * b);
  const header = names.map((name, at) => [
    name,
    { dtype: 'F32', shape, data_offsets: [at * bytes, (at + 1) * bytes] },
  ]);
  const data = Float32Array.from(names.flatMap((name) => tensors[name]));
  return safetensorsFile(Object.fromEntries(header), Buffer.from(data.buffer));
}

const layers = (count: number, valuesOf: (layer: number, part: string) => number[]) =>
  Object.fromEntries(
    Array.from({ length: count }).flatMap((_, layer) =>
      ['attn', 'mlp'].map((part) => [`layers.${layer}.${part}`, valuesOf(layer, part)]),
    ),
  );

async function goTo(app: App, index: string) {
  await app.page.keyboard.press('ControlOrMeta+I');
  await app.page.keyboard.type(`${index}\n`);
}

test('one look finds the first NaN of 300 tensors, and the keyboard does the rest', async ({
  launch,
  scratch,
}) => {
  const tensors = layers(150, (layer) => ramp(24).with(13, layer >= 100 ? NaN : 2.5));
  tensors['layers.2.attn'][5] = -Infinity;
  tensors['layers.65.mlp'][22] = NaN;
  const file = writeFiles(scratch, { 'run.safetensors': dump(tensors, [2, 3, 4]) })[
    'run.safetensors'
  ];
  const app = await launch({ files: [file], size: [1500, 900] });
  const { keyboard } = app.page;
  const { tree, treeRow, trouble, title, index, cell, values, element } = parts(app);

  await expect(trouble).toHaveText(
    /First Inf\s*layers.2.attn\s*at \[0, 1, 1\].*First NaN\s*layers.65.mlp\s*at \[1, 2, 2\]/,
  );
  await expect(title).toContainText('layers.65.mlp');
  await expect(index).toHaveValue('1, 2, 2');
  await expect(cell).toHaveText('NaN');
  await expect(treeRow.getByRole('gridcell')).toHaveText([
    'mlp',
    'f32',
    '2×3×4',
    '-10.5',
    '12.5',
    '0.543',
    '1 NaN',
  ]);

  await keyboard.press('F4');
  await expect(title).toContainText('layers.100.attn');
  await expect(index).toHaveValue('1, 0, 1');
  await keyboard.press('Shift+F4');
  await expect(title).toContainText('layers.65.mlp');

  await keyboard.press('ControlOrMeta+Shift+F');
  await keyboard.type('MLP .7.\n');
  await expect(title).toContainText('layers.7.mlp');
  await expect(tree).toBeFocused();
  await expect(tree.getByRole('row')).toHaveCount(2);
  await keyboard.press('F4');
  await expect(treeRow).toContainText('mlp');
  await expect(title).toContainText('layers.65.mlp');

  await keyboard.press('ArrowLeft');
  await keyboard.press('ArrowLeft');
  await expect(treeRow).toHaveText(/layers.65\s*2 tensors\s*1/);
  await keyboard.press('ArrowDown');
  await keyboard.press('ArrowRight');
  await expect(title).toContainText('layers.66.attn');

  await goTo(app, '0, -1, 9');
  await expect(element.getByRole('alert')).toHaveText('The shape is [2, 3, 4].');
  await goTo(app, '[0, -1, 0]');
  await values.focus();
  await keyboard.press('ArrowRight');
  await expect(cell).toHaveText('-1.5000e+0');
  await expect(element).toContainText(
    /0xbfc00000\s*Sign\s*1\s*Exponent\s*01111111\s*Mantissa\s*10000000000000000000000/,
  );
  const [, byte] = /\((0x[\da-f]+)\)/.exec(await element.innerText());
  expect(readFileSync(file).readFloatLE(Number(byte))).toBe(-1.5);
  await keyboard.press('ControlOrMeta+C');
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe('-1.5');

  await app.page.getByRole('slider', { name: 'Axis 0' }).press('ArrowRight');
  await expect(cell).toHaveText('1.0500e+1');
  await app.page.getByRole('combobox', { name: 'Rows' }).selectOption('0');
  await expect(values.getByRole('gridcell')).toHaveText(
    [8, 9, 10, 11, 20, 21, 22, 23].map((at) => (at - 10.5).toExponential(4)),
  );
  await expect(app.page.getByRole('slider', { name: 'Axis 1' })).toHaveValue('2');
});

for (const [value, rgb] of [
  [NaN, [0xc0, 0, 0xc8]],
  [500, [0x8f, 0x35, 0]],
] as const) {
  test(`a single ${value} among nine million is drawn at every zoom, and a click finds it`, async ({
    launch,
    scratch,
  }) => {
    const size = 3000;
    const data = new Float32Array(size * size).map((_, at) => Math.sin(at));
    data[1501 * size + 1499] = value;
    const app = await launch({
      files: Object.values(writeFiles(scratch, { 'x.npy': npy(data, [size, size]) })),
    });
    const { map, index } = parts(app);
    await app.setTheme('light');

    /** Where the canvas has the value's colour, in page coordinates. */
    const places = () =>
      map.locator('canvas').evaluate((canvas: HTMLCanvasElement, wanted) => {
        const { data: pixels } = canvas
          .getContext('2d')
          .getImageData(0, 0, canvas.width, canvas.height);
        const { left, top } = canvas.getBoundingClientRect();
        const found = [];
        for (let at = 0; at < pixels.length / 4; at++) {
          const [x, y] = [at % canvas.width, Math.floor(at / canvas.width)];
          if (wanted.every((part, channel) => Math.abs(pixels[4 * at + channel] - part) < 30))
            found.push([left + x / devicePixelRatio, top + y / devicePixelRatio]);
        }
        return found;
      }, rgb);

    await expect(map).toHaveAttribute('data-view', /^0:/);
    await goTo(app, '0, 0');
    await app.settle();
    const found = await places();
    await app.page.mouse.click(...found[found.length >> 1]);
    await expect(index).toHaveValue('1501, 1499');

    for (let step = 0; step < 7; step++) {
      const view = await map.getAttribute('data-view');
      await map.press('+');
      await expect(map).not.toHaveAttribute('data-view', view);
      await app.page.evaluate(() => new Promise(requestAnimationFrame));
      expect(await places()).not.toEqual([]);
    }
  });
}

test('a 29 GB tensor shows any row, with block detail, while its reading can be stopped', async ({
  launch,
  scratch,
}) => {
  const rows = 400_000_000;
  const tensors = [
    { name: 'odd', sizes: [256], type: 16, offset: 0 },
    { name: 'table', sizes: [128, rows], type: 2, offset: 96 },
  ];
  const start = ggufFile(tensors, `${'\0'.repeat(96)}\0\x38\0\xb3${'\0'.repeat(14)}`);
  const { 'big.gguf': file } = writeFiles(scratch, { 'big.gguf': start });
  truncateSync(file, start.length - 18 + rows * 72);
  const app = await launch({ files: [file] });
  const { tree, values, cell, index, element, trouble } = parts(app);

  await expect(app.page.getByRole('progressbar').last()).toBeVisible();
  await goTo(app, '0, 17');
  await expect(element).toContainText(
    /1\.5.*Block\s*0, element 17\s*Code\s*11 \(0b1011\)\s*Level\s*3\s*Scale\s*0.5/,
  );
  await values.press('ControlOrMeta+End');
  await expect(index).toHaveValue(`${rows - 1}, 127`);
  await values.press('ArrowUp');
  await expect(
    values.getByRole('row').filter({ has: app.page.getByRole('gridcell', { selected: true }) }),
  ).toContainText(`${rows - 2}`);
  await expect(cell).toHaveText('-0');
  await values.evaluate((grid) =>
    grid.scrollTo({ top: (grid.scrollHeight - grid.clientHeight) / 2 }),
  );
  await expect(values.getByRole('rowheader').first()).toHaveText(/^(1999|2000)\d{5}$/);

  await app.page.keyboard.press('ControlOrMeta+.');
  await expect(app.page.getByRole('button', { name: 'Read This Tensor' })).toBeVisible();
  await expect(app.page.getByRole('progressbar')).toHaveCount(0);
  await expect(trouble).not.toContainText('No NaN');
  await tree.getByRole('row', { name: 'odd' }).click();
  await expect(
    app.page.getByText(/odd cannot be read: the type iq2_xxs is not supported/i),
  ).toBeVisible();
});

test('an unknown file asks for its layout, previews it, and keeps it', async ({
  launch,
  scratch,
}) => {
  const data = Buffer.from(Float32Array.from(ramp(6)).buffer);
  const files = writeFiles(scratch, {
    'out.bin': pack([4, 2], [4, 3], data),
    'again.bin': pack([4, 3], [4, 2], data),
  });
  const app = await launch({ files: [files['out.bin']] });
  const { dialog, page } = app;
  const { title, values } = parts(app);
  const preview = dialog.getByRole('status');

  await expect(dialog.getByRole('row', { name: 'i32' })).toContainText(/2\s*3/);
  await dialog.getByLabel('Shape').fill('-1, 3');
  await expect(preview).toContainText('expected a multiple of 12 bytes');
  await expect(dialog.getByRole('button', { name: 'Open', exact: true })).toBeDisabled();
  await dialog.getByLabel('Bytes to skip').fill('8');
  await expect(preview).toContainText(/f32\[2, 3\]\s*-10.5, -9.5/);
  await page.keyboard.press('Enter');
  await expect(title).toHaveText(/out\s*f32\[2, 3\]/);

  await app.command('Change Raw Layout');
  await dialog.getByLabel('A header and tensors').check();
  await expect(dialog.getByLabel('Layout', { exact: true })).toHaveValue(
    /shape: \[2, 3\], offset: 8/,
  );
  const layout =
    'version: 1\nheader: { M: i32, N: i32 }\ntensors:\n  y: { dtype: f32, shape: [M, N] }\n';
  await dialog.getByLabel('Layout', { exact: true }).fill(layout.replace('[M', '[K'));
  await expect(preview).toContainText(/Line 4:.*K/);
  await dialog.getByLabel('Layout', { exact: true }).fill(layout);
  await expect(preview).toContainText('The header reads M = 2, N = 3.');
  const saved = join(scratch, 'out.layout.yaml');
  await app.answerDialogs({ save: saved });
  await dialog.getByRole('button', { name: 'Save Layout' }).click();
  await expect(title).toHaveText(/y\s*f32\[2, 3\]/);
  expect(readFileSync(saved, 'utf8')).toBe(layout);

  await page.keyboard.press('ControlOrMeta+W');
  await app.drop(files['out.bin']);
  await expect(title).toHaveText(/y\s*f32\[2, 3\]/);
  await app.drop(files['again.bin'], saved);
  await expect(title).toHaveText(/y\s*f32\[3, 2\]/);
  await expect(values.getByRole('gridcell')).toHaveCount(6);
});

test('odd tensors show, names stay text, and a file that changes is followed', async ({
  launch,
  scratch,
}) => {
  writeFiles(scratch, {
    'dumps/a.npy': npyFile('<i8', [3], BigInt64Array.of(2n ** 62n + 1n, 0n, -1n)),
    'dumps/b.npy': npy([7], []),
    'dumps/c.npy': npy([], [0, 4]),
    'dumps/d.safetensors': dump({ '<b>x</b>\u202e': ramp(1000) }, [1000]),
  });
  const app = await launch({ files: [join(scratch, 'dumps')] });
  const { tree, title, cell, trouble } = parts(app);
  await expect(cell).toHaveText('4611686018427387905');
  await tree.press('ArrowDown');
  await expect(cell).toHaveText('7.0000e+0');
  await tree.press('ArrowDown');
  await expect(app.page.getByText('c holds no values.')).toBeVisible();
  await tree.press('ArrowDown');
  await expect(title).toContainText('d/<b>x</b>\\u202e');
  await goTo(app, '-1');
  await expect(cell).toHaveText('9.8850e+2');

  const write = (content: Uint8Array) => writeFiles(scratch, { 'y.npy': content })['y.npy'];
  await app.drop(write(npy([1, 2])));
  await expect(title).toContainText('y');
  await expect(trouble).toHaveText('No NaN or Inf.');
  write(npy([1, 2]).subarray(0, -2));
  await expect(app.page.getByText(/y.npy.*truncated/)).toBeVisible();
  write(npy([1, NaN]));
  await expect(cell).toHaveText('NaN');
});
