import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { safetensorsFile } from '../formats/builders';
import { expect, test } from './app';
import { npy, ramp, writeFiles } from './project';

const LAYERS = 120;
const FAULTY_LAYER = 100;

/** Drift that passes 2e-5 at layer 14, and one real fault far behind it. */
const errorAt = (layer: number) => (layer >= FAULTY_LAYER ? 0.05 : 1.5e-6 * layer);

test('two dropped folders are paired, charted and judged again in place', async ({
  launch,
  scratch,
}) => {
  const layers = Array.from({ length: LAYERS }, (_, layer) => layer);
  for (const layer of layers) {
    writeFiles(scratch, {
      [`reference/layers.${layer}.npy`]: npy(ramp(128), [2, 64]),
      [`zeta/blk.${layer}.npy`]: npy(
        ramp(128, (x) => x * (1 + errorAt(layer))),
        [2, 64],
      ),
    });
  }
  const app = await launch();
  const { page } = app;
  await app.expectVerdict('pass');
  await app.drop(join(scratch, 'reference'), join(scratch, 'zeta'));
  const landmarks = page.getByRole('group', { name: 'Landmarks' });
  const set = async (label: string, text: string) => {
    await page.getByRole('textbox', { name: label }).fill(text);
    await page.keyboard.press('Enter');
  };

  await test.step('names that pair with nothing never pass', async () => {
    await expect(page.getByRole('form', { name: 'Limits and pairing' })).toBeVisible();
    await expect(app.summary).toHaveText(/^\s*(fail|error)/);
  });

  await test.step('a pattern pairs them in natural order', async () => {
    await set('Pair names', 'blk.*=layers.*');
    await expect(app.table).toHaveAttribute('aria-rowcount', String(LAYERS + 1));
    await expect(app.summary).toContainText('First at blk.14');
    await expect(app.row('blk.14')).toHaveAttribute('aria-selected', 'true');
    await expect(
      page.getByRole('img', { name: 'Error by tensor' }).locator('canvas'),
    ).toBeVisible();
  });

  await test.step('the largest jump leads to the fault', async () => {
    await landmarks.getByRole('button', { name: `blk.${FAULTY_LAYER}` }).click();
    await expect(app.row(`blk.${FAULTY_LAYER}`)).toContainText('5.00e-2');
    await expect(app.detail.getByRole('grid', { name: 'Worst elements' })).toContainText('[1, 63]');
  });

  await test.step('limits change in place, and text that is no limit is refused', async () => {
    await page.getByRole('combobox', { name: 'Precision' }).selectOption('f16');
    await expect(app.summary).toContainText(`First at blk.${FAULTY_LAYER}`);
    await set('Rel. L1', '0,1');
    await expect(page.getByText('Write it like 1.5e-3')).toBeVisible();
    await app.expectVerdict('fail');
    await set('Rel. L1', '0.1');
    await app.expectVerdict('pass');
  });

  await test.step('a dump that is rewritten is compared again', async () => {
    writeFileSync(
      join(scratch, 'zeta/blk.7.npy'),
      npy(
        ramp(128, () => NaN),
        [2, 64],
      ),
    );
    await expect(app.summary).toContainText('First at blk.7');
  });

  await test.step("closing the tab brings the case's table back", async () => {
    await page.keyboard.press('ControlOrMeta+W');
    await expect(app.row('gate')).toBeVisible();
  });
});

/** From now on, keeps the texts that each chart has drawn since it was last cleared. */
function watchLabels() {
  const { prototype } = CanvasRenderingContext2D;
  const { fillText, clearRect } = prototype;
  prototype.clearRect = function (...box) {
    this.canvas.labels = [];
    clearRect.apply(this, box);
  };
  prototype.fillText = function (text, ...place) {
    (this.canvas.labels ??= []).push(text);
    fillText.call(this, text, ...place);
  };
}

test('zeros, NaN, other shapes and missing tensors each read as what they are', async ({
  launch,
  scratch,
}, info) => {
  const shape = [4, 40, 32];
  const values = ramp(5120, Math.sin);
  const right = npy(values, shape);
  writeFiles(scratch, {
    ...Object.fromEntries([...'abcde'].map((name) => [`ref/${name}.npy`, right])),
    'got/a.npy': right,
    'got/b.npy': npy(values.with(2021, NaN), shape),
    'got/c.npy': npy(values, [40, 4, 32]),
    'got/e.npy': right,
    'got/README.md': 'This is no dump.\n',
  });
  const app = await launch({ size: [1280, 800] });
  const { page } = app;
  await app.expectVerdict('pass');
  await page.evaluate(watchLabels);
  await app.drop(join(scratch, 'got'), join(scratch, 'ref'));
  await expect(app.summary).toContainText('First at b');
  const landmarks = page.getByRole('group', { name: 'Landmarks' });
  const chart = (name: string) => page.getByRole('img', { name });
  const expectLabels = (name: string, labels: string[]) =>
    expect
      .poll(() =>
        chart(name)
          .locator('canvas')
          .first()
          .evaluate((canvas) => canvas.labels),
      )
      .toEqual(expect.arrayContaining(labels));

  await test.step('the chart has a lane for each, and the jump to NaN is named', async () => {
    await expectLabels('Error by tensor', ['0', 'NaN', 'no figure']);
    await expect(landmarks).toContainText(/Largest jump\s*b\s*0 → NaN/);
    await expect(landmarks).toContainText('no cosine or ULP distance');
  });

  await test.step('a note comes last, and leaves room for a map with real indices', async () => {
    await expect(page.getByRole('group', { name: 'What was found' })).toContainText(
      /non-finite.*1 in the output.*note\s*got: Left out as not dumps: README.md.\s*$/s,
    );
    await expectLabels('Error map', ['[0, 0]', '[1, 0]', '[2, 0]', '[3, 0]']);
    expect((await chart('Error map').boundingBox())?.height).toBeGreaterThan(100);
    await app.screenshot(info.outputPath('lanes.png'));
  });

  await test.step('a row that was not compared says why, and never NaN', async () => {
    for (const [tensor, why, noMap] of [
      ['c', 'shapes differ', 'The shapes differ, so there is no map.'],
      ['d', 'missing from got', 'One side lacks this tensor, so there is no map.'],
    ]) {
      await app.row(tensor).click();
      await expect(app.row(tensor)).toContainText(why);
      await expect(app.row(tensor)).not.toContainText(/NaN|0 \/ 0/);
      await expect(landmarks).toContainText(`not compared: ${why}`);
      await expect(app.detail).toContainText(noMap);
    }
  });

  await test.step('vacuous rows make no claim about jumps', async () => {
    await page.getByRole('textbox', { name: 'Only' }).fill('a, e');
    await page.getByRole('textbox', { name: 'Rel. L1' }).fill('2');
    await page.keyboard.press('Enter');
    await expect(app.row('a')).toContainText('vacuous');
    await expect(landmarks).toContainText('not looked for: no row is over its limit');
  });
});

test('two files named at the start are compared, with the reference told by its name', async ({
  launch,
  scratch,
}) => {
  const files = writeFiles(scratch, {
    'expected.npy': npy(ramp(64)),
    'out.npy': npy(ramp(64, (x) => 2 * x)),
  });
  const app = await launch({ files: Object.values(files) });
  await app.expectVerdict('fail');
  await expect(app.table).toContainText('1.00e+0');
  await app.page.getByRole('button', { name: 'Swap' }).click();
  await expect(app.table).toContainText('5.00e-1');
});

test('a shard, or a dump in a subfolder, that is rewritten is compared again', async ({
  launch,
  scratch,
}) => {
  const shard = (values: number[]) => {
    const header = JSON.stringify({ w: { dtype: 'F32', shape: [64], data_offsets: [0, 256] } });
    const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
    return Buffer.concat([
      length,
      Buffer.from(header),
      Buffer.from(Float32Array.from(values).buffer),
    ]);
  };
  const files = writeFiles(scratch, {
    'model.safetensors.index.json': JSON.stringify({ weight_map: { w: 'one.safetensors' } }),
    'one.safetensors': shard(ramp(64)),
    'ref.safetensors': shard(ramp(64)),
    'a/deep/w.npy': npy(ramp(64)),
    'b/deep/w.npy': npy(ramp(64)),
  });
  const app = await launch({
    files: [files['model.safetensors.index.json'], files['ref.safetensors']],
  });
  await app.expectVerdict('pass');
  writeFileSync(files['one.safetensors'], shard(ramp(64, (x) => -x)));
  await app.expectVerdict('fail');

  await app.drop(join(scratch, 'a'), join(scratch, 'b'));
  await app.expectVerdict('pass');
  writeFileSync(files['a/deep/w.npy'], npy(ramp(64, (x) => -x)));
  await app.expectVerdict('fail');

  await test.step('so is one in a subfolder that came later', async () => {
    const later = writeFiles(scratch, {
      'a/new/er/v.npy': npy(ramp(64)),
      'b/new/er/v.npy': npy(ramp(64)),
    });
    await expect(app.summary).toContainText('1 of 2 rows');
    await app.settle();
    writeFileSync(later['a/new/er/v.npy'], npy(ramp(64, (x) => -x)));
    await expect(app.summary).toContainText('2 of 2 rows');
  });
});

test('a table that crosses to the page in parcels is whole, and so is its copy', async ({
  launch,
  scratch,
}) => {
  const count = 5000;
  const header = Array.from({ length: count }, (_, at) => [
    `t${at}`,
    { dtype: 'F32', shape: [1], data_offsets: [4 * at, 4 * at + 4] },
  ]);
  const dump = (last: number) =>
    safetensorsFile(
      Object.fromEntries(header),
      Buffer.from(new Float32Array(count).fill(1).fill(last, -1).buffer),
    );
  const files = writeFiles(scratch, { 'got.safetensors': dump(2), 'ref.safetensors': dump(1) });
  const app = await launch({ files: Object.values(files) });
  await expect(app.summary).toContainText('First at t4999 · 1 of 5,000 rows');
  await expect(app.row('t4999')).toHaveAttribute('aria-selected', 'true');
  await app.command('Copy Table as CSV');
  await expect(app.page.getByText('Copied the table as CSV.')).toBeVisible();
  const lines = (await app.electron.evaluate(({ clipboard }) => clipboard.readText())).split('\n');
  expect(lines.slice(1, -1).map((line) => line.split(',')[0])).toEqual(
    header.map(([name]) => `"${name}"`),
  );
});

test('a long comparison shows its progress and can be cancelled', async ({ launch, scratch }) => {
  const header = npy([], [2 ** 18, 2 ** 16]);
  const files = Object.values(writeFiles(scratch, { 'got.npy': header, 'ref.npy': header }));
  // Sparse, so 64 GiB each take no room.
  for (const file of files) truncateSync(file, header.length + 2 ** 36);
  const app = await launch({ files });
  await expect(app.page.getByRole('progressbar')).toBeVisible();
  await app.page.getByRole('button', { name: 'Stop' }).click();
  await app.expectVerdict('error');
  await expect(app.summary).toContainText('Stopped');
  await expect(app.page.getByRole('progressbar')).toHaveCount(0);
});
