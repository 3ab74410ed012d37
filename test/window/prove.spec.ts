import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app';
import { writeFiles } from './project';

const SLOW = { timeout: 150_000 };
test.describe.configure({ timeout: 300_000 });

const KERNEL = `@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&y)) {
    return;
  }
  y[id.x] = 2.0 * x[id.x];
}
`;

const CASE = `version: 1
# Whole workgroups.
params: { N: 64, ROWS: 1 }
tensors:
  x: { shape: [ROWS, N], random: normal }
  y: { shape: [ROWS, N] }
stages:
  - name: double
    shader: double.wgsl
    workgroups: [ceil(ROWS * N / 64)]
    expect:
      y: { ref: { formula: 2 * x } }
`;

const project = (folder: string, kernel = KERNEL) =>
  writeFiles(folder, { 'double.case.yaml': CASE, 'double.wgsl': kernel })['double.case.yaml'];

test('survivors and coverage show in the gutter, open side by side, and can be waived', async ({
  launch,
  scratch,
}, info) => {
  const path = project(scratch);
  const app = await launch({ files: [path] });
  const { page } = app;
  await app.expectVerdict('pass');
  await app.command('Test the Case with Mutants');
  const status = page.getByRole('status', { name: 'Mutants' });
  await expect(status).toContainText('2 survived. 2 of 3 lines ran.', SLOW);
  await app.openFile('double.wgsl');
  await expect(app.editor.locator('.glyph-survivor')).toHaveCount(1);
  await expect(app.editor.locator('.glyph-ran')).toHaveCount(2);
  await expect(app.editor.locator('.glyph-missed')).toHaveCount(1);

  const list = page.getByRole('listbox', { name: 'Mutants' });
  await list.getByRole('option', { name: 'id.x > arrayLength' }).click();
  await expect(app.detail).toContainText('The two sides of the comparison were never equal.');
  await app.screenshot(info.outputPath('mutants.png'));

  await app.editor.locator('.glyph-survivor').click();
  await app.dialog.getByRole('option', { name: 'id.x > arrayLength' }).click();
  await expect(page.locator('.monaco-diff-editor .modified')).toContainText('id.x > arrayLength');
  await app.screenshot(info.outputPath('mutant-beside.png'), 'dark');

  await app.detail.getByRole('tab', { name: 'Mutants' }).click();
  await list.getByRole('option', { name: 'id.x > arrayLength' }).click();
  await app.detail.getByRole('button', { name: 'Waive…' }).click();
  await app.dialog.getByRole('textbox').fill('N is: whole workgroups');
  await page.keyboard.press('Enter');
  await expect(status).toContainText(/stale.*1 survived, 1 waived/);
  await app.expectVerdict('pass');
  await app.detail.getByRole('button', { name: 'Run Again' }).click();
  await expect(status).toContainText(/fail.*1 survived, 1 waived/, SLOW);

  await app.openFile('double.wgsl');
  await app.edit('2.0 * x', '(2.0) * x');
  await expect(app.editor.locator('.glyph-survivor, .glyph-ran')).toHaveCount(0);
  await expect(status).toContainText('stale');
});

test('line coverage follows the params', async ({ launch, scratch }) => {
  const app = await launch({ files: [project(scratch)] });
  await app.expectVerdict('pass');
  await app.openFile('double.wgsl');
  await app.command('Show or Hide Line Coverage');
  await expect(app.editor.locator('.glyph-missed')).toHaveCount(1, SLOW);
  await app.page.getByRole('textbox', { name: 'N', exact: true }).fill('65');
  await app.page.keyboard.press('Enter');
  await expect(app.editor.locator('.glyph-ran')).toHaveCount(3, SLOW);
  await expect(app.page.getByRole('button', { name: 'Coverage: 3 of 3 lines ran' })).toBeVisible();
});

test('a sweep shows a map, and a click opens that point', async ({ launch, scratch }, info) => {
  const capped = KERNEL.replace('x[id.x]', 'x[min(id.x, 69u)]');
  const app = await launch({ files: [project(scratch, capped)] });
  const { page } = app;
  await app.expectVerdict('pass');
  await app.command('Sweep Sizes');
  await page.getByRole('textbox', { name: 'Range of N' }).fill('1..90');
  await page.keyboard.press('Enter');
  const status = page.getByRole('status', { name: 'Sweep' });
  await expect(status).toContainText('90 points: 70 passed, 20 failed.', SLOW);
  const map = page.getByRole('listbox', { name: 'Points' });
  await expect(map.getByRole('option', { selected: true })).toHaveAccessibleName('N=71: fail');
  await app.expectVerdict('fail');
  await app.screenshot(info.outputPath('sweep.png'));

  // The case's own value is no override, and is still a point of the sweep.
  await map.getByRole('option', { name: 'N=64: pass' }).click();
  await app.expectVerdict('pass');
  await expect(app.summary).not.toContainText('N = ');
  await expect(map.getByRole('option', { selected: true })).toHaveAccessibleName('N=64: pass');

  await map.getByRole('option', { name: 'N=70: pass' }).click();
  await app.expectVerdict('pass');
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('textbox', { name: 'N', exact: true })).toHaveValue('86');
  await app.expectVerdict('fail');
  await expect(status).not.toContainText('stale');

  await page.getByRole('textbox', { name: 'Range of N' }).fill('8..24');
  await page.getByRole('button', { name: 'Add a param' }).click();
  await page.getByRole('textbox', { name: 'Range of ROWS' }).fill('1..5');
  await page.getByRole('checkbox', { name: 'tiny' }).check();
  await page.getByRole('button', { name: 'Sweep', exact: true }).click();
  await expect(status).toContainText('170 points', SLOW);
  await page.getByRole('combobox', { name: 'Map' }).selectOption({ index: 1 });
  await map.getByRole('option', { name: 'N=18 ROWS=4, tiny inputs: fail' }).click();
  await expect(page.getByRole('button', { name: 'Drop tiny inputs' })).toBeVisible();
  await app.expectVerdict('fail');
  await app.screenshot(info.outputPath('sweep-matrix.png'), 'dark');

  await page.getByRole('button', { name: 'Back to the Case' }).click();
  await expect(page.getByRole('textbox', { name: 'N', exact: true })).toHaveValue('64');
  await app.expectVerdict('pass');
});

test('a proposed limit goes into the case', async ({ launch, scratch }, info) => {
  const path = project(scratch, KERNEL.replace('2.0', '2.0002'));
  const app = await launch({ files: [path] });
  await app.expectVerdict('fail');
  await app.command('Propose Limits');
  await expect(app.page.getByRole('table', { name: 'Proposed limits' })).toContainText(
    'misses the default',
    SLOW,
  );
  await app.screenshot(info.outputPath('limits.png'));
  await app.page.getByRole('button', { name: 'Use the limit of double › y' }).click();
  await app.expectVerdict('pass');
  await app.command('Save All');
  await expect
    .poll(() => readFileSync(path, 'utf8').replace(/, relL1: 8(\.1)?e-4/, ' and a limit'))
    .toBe(CASE.replace('2 * x } }', '2 * x } and a limit }'));
});

test('pins are written, and follow an edit', async ({ launch, scratch }, info) => {
  const app = await launch({ files: [project(scratch)] });
  const status = app.page.getByRole('status', { name: 'Pins' });
  await app.expectVerdict('pass');
  await app.command('Check Pins');
  await expect(status).toContainText(/fail.*1 added/);
  await app.page.getByRole('button', { name: 'Pin These' }).click();
  await expect(status).toContainText(/pass.*1 same/);
  await expect
    .poll(() => readFileSync(join(scratch, 'double.pins.yaml'), 'utf8'))
    .toContain('double.wgsl#main');

  await app.openFile('double.wgsl');
  await app.edit('size(64)', 'size(512)');
  await app.command('Check Pins');
  await expect(status).toContainText(/fail.*1 changed/);
  const table = app.page.getByRole('table', { name: 'Entry points' });
  await expect(table).toContainText('workgroupSize: [64, 1, 1] → [512, 1, 1]');
  await expect(table).toContainText('Would not run in a stock browser');
  await app.screenshot(info.outputPath('pins.png'));
});
