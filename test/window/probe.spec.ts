import { expect, test, type App } from './app';
import { npy, ramp, writeFiles } from './project';

const SUMS = `@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = 4u * id.x;
  var sum = 0.0;
  for (var k = 0u; k < 4u; k++) {
    let term = x[first + k];
    sum += term;
  }
  let mean = sum / select(4.0, 2.0, id.x == 21u);
  y[id.x] = mean;
}
`;

const CASE = `version: 1
tensors:
  x: x.npy
  y: { shape: [4, 8] }
stages:
  - name: pool
    shader: pool.wgsl
    workgroups: [2]
    expect:
      y: { ref: { formula: 4 * i - 9 } }
`;

const RIGHT = SUMS.replace('select(4.0, 2.0, id.x == 21u)', '4.0');

/** Right too, but it goes backwards, and looks one value past the end. */
const OTHER = RIGHT.replaceAll('id.x', '(31u - id.x)').replace('0.0', '0 * x[first + 4u]');

const project = (folder: string, kernel: string) =>
  writeFiles(folder, {
    'pool.case.yaml': CASE,
    'pool.wgsl': kernel,
    'other.wgsl': OTHER,
    'x.npy': npy(ramp(128)),
  });

/** Monaco keeps its lines in any order, and splits a long text into pieces. */
const inlineValues = (editor: App['editor']) => () =>
  editor.locator('.view-line').evaluateAll((lines) =>
    lines
      .sort((a, b) => a.offsetTop - b.offsetTop)
      .map((line) =>
        [...line.querySelectorAll('.text-value')].map((part) => part.textContent).join(''),
      )
      .join('')
      .replace(/\s+/g, ' ')
      .trim(),
  );

const SLOW = { timeout: 60_000 };

async function clickWrongElement(app: App) {
  const worst = app.detail.getByRole('grid', { name: 'Worst elements' });
  await worst.getByRole('row').filter({ hasText: '[2, 5]' }).click();
}

test('a wrong element leads to its invocation, its line and the faulty value', async ({
  launch,
  scratch,
}) => {
  const app = await launch({
    files: [project(scratch, SUMS)['pool.case.yaml']],
    size: [1280, 800],
  });
  const { page } = app;
  const values = inlineValues(app.editor);
  await app.expectVerdict('fail');

  await test.step('a click shows the values inline', async () => {
    await clickWrongElement(app);
    await expect.poll(values, SLOW).toContain('mean = 150');
    expect(await values()).toContain('y[21] = 150 ◀ invocation 21');
    expect(await values()).toContain('iteration 1 of 4 k = 0 term = 73.5 sum = 73.5');
  });

  await test.step('the gutter and the keys step through the loop', async () => {
    await app.editor.locator('.glyph-step').click();
    await expect.poll(values).toContain('iteration 2 of 4 k = 1 term = 74.5 sum = 148');
    await page.keyboard.press('F10');
    await expect.poll(values).toContain('k = 2 term = 75.5');
    await page.keyboard.press('Shift+F10');
    await expect.poll(values).toContain('k = 1 term = 74.5');
  });

  await test.step('any invocation can be picked, and any expression plotted', async () => {
    await page.keyboard.press('F9');
    await expect(app.detail).toContainText(
      'Invocation 21 (workgroup 1, local 5) wrote y[2, 5]. pool.wgsl:13',
    );
    await expect(app.detail.getByLabel('Invocation')).toBeFocused();
    await page.keyboard.press('ArrowUp');
    await expect.poll(values, SLOW).toContain('y[22] = 79');
    await app.select('let mean');
    await app.detail.getByLabel('Expression to plot').fill('mean / sum');
    await page.keyboard.press('Enter');
    await expect(
      app.detail.getByRole('img', { name: 'mean / sum across the workgroup' }).locator('canvas'),
    ).toBeVisible(SLOW);
  });

  await test.step('the values follow an edit, and can be hidden', async () => {
    await app.edit('2.0, id', '8.0, id');
    await app.detail.getByLabel('Invocation').fill('21');
    await page.keyboard.press('Enter');
    await expect.poll(values, SLOW).toContain('mean = 37.5');
    await page.keyboard.press('Shift+F9');
    await expect.poll(values).toBe('');
  });
});

test('a plot follows its statement, values name their files, and a dropped probe leaves no invocation', async ({
  launch,
  scratch,
}) => {
  const paths = writeFiles(scratch, {
    'pool.case.yaml': `${CASE}steps: 2\n`,
    'pool.wgsl': `#include "half.wgsl"\n${SUMS.replace('= mean;', '= 2 * half(mean);')}`,
    'half.wgsl': 'fn half(whole: f32) -> f32 { return whole / 2; }\n',
    'x.npy': npy(ramp(128)),
  });
  const app = await launch({ files: [paths['pool.case.yaml']], size: [1280, 1000] });
  const { page, detail } = app;
  await app.expectVerdict('fail');
  await clickWrongElement(app);
  await expect.poll(inlineValues(app.editor), SLOW).toContain('mean = 150');
  await page.keyboard.press('F9');
  await expect(detail.getByRole('list', { name: 'Values' })).toContainText(
    /half\.wgsl\s*1\s*whole.*pool\.wgsl\s*6\s*id/,
  );

  const plot = detail.getByRole('figure');
  await app.select('sum += term');
  await detail.getByLabel('Expression to plot').fill('sum');
  await page.keyboard.press('Enter');
  await expect(plot).toContainText('after pool.wgsl:11', SLOW);
  await app.edit('var sum = 0.0;', 'var sum = 0.0;\nsum *= 2;');
  await expect(plot).toContainText('after pool.wgsl:12', SLOW);
  await expect(plot.locator('canvas')).toBeVisible();
  await app.edit('sum += term;', ' ');
  await expect(plot).toContainText('The plotted statement is gone', SLOW);

  await expect(detail.getByLabel('Invocation')).toHaveValue('21');
  await app.command('Next Step');
  await expect(detail).toContainText('Click an element under Errors');
  await expect(detail.getByLabel('Invocation')).toHaveValue('');
});

test('the sanitizer fails right numbers in the background, until it is turned off', async ({
  launch,
  scratch,
}) => {
  const app = await launch({
    files: [project(scratch, RIGHT)['pool.case.yaml']],
    size: [1280, 800],
  });
  const status = app.page.getByRole('button', { name: /^Sanitizer:/ });
  await expect(status).toHaveText('Sanitizer: clean', SLOW);
  await app.expectVerdict('pass');

  await app.openFile('pool.wgsl');
  await app.edit('var sum = 0.0;', 'var sum = 0 * x[first + 4u];');
  await expect(status).toHaveText('Sanitizer: 1 finding', SLOW);
  await app.expectVerdict('fail');
  await expect(app.summary).toContainText('The numbers match');
  await expect(app.detail.getByRole('list', { name: 'Findings' })).toContainText(
    /out-of-bounds.*index 128.*pool\.wgsl:7/,
  );
  await expect(app.editor.locator('.squiggly-error')).toHaveCount(1);
  await expect(
    app.page.getByRole('listbox', { name: 'Runs' }).getByRole('option').first(),
  ).toContainText('sanitizer');

  await status.click();
  await expect(status).toHaveText('Sanitizer: off');
  await app.expectVerdict('pass');
});

test('side by side, both kernels are probed, and B is sanitized too', async ({
  launch,
  scratch,
}) => {
  const paths = project(scratch, SUMS);
  const app = await launch({ files: [paths['pool.case.yaml']], size: [1280, 800] });
  await app.expectVerdict('fail');
  await app.answerDialogs({ open: [paths['other.wgsl']] });
  await app.command('Put a Kernel Beside');
  await app.pick('Another file');
  await expect(app.detail.getByRole('list', { name: 'Findings' })).toContainText(
    /out-of-bounds\s+Side B: /,
    SLOW,
  );

  await expect(app.page.getByRole('group', { name: 'Side B' })).toContainText('fail');

  await app.detail.getByRole('tab', { name: 'Errors' }).click();
  await clickWrongElement(app);
  const [a, b] = ['original', 'modified'].map((side) =>
    inlineValues(app.page.locator(`.editor.${side}`)),
  );
  await expect.poll(a, SLOW).toContain('y[21] = 150 ◀ invocation 21');
  await expect.poll(b, SLOW).toContain('y[21] = 75 ◀ invocation 10');
  await app.page.keyboard.press('F9');
  await expect(app.detail.getByRole('region', { name: 'Probe B' })).toContainText('Invocation 10');
});
