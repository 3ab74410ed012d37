import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type App } from './app';
import { npy, ramp, writeFiles, writeProject } from './project';

const KERNEL = `struct Params { count: u32, gain: f32 }
@group(0) @binding(0) var<storage, read_write> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;
@group(0) @binding(2) var<uniform> params: Params;

@compute @workgroup_size(WG_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.count) { return; }
  var value = params.gain * src[id.x];
#ifdef RECTIFY
  value = max(value, 0);
#endif
  dst[id.x] = value;
}
`;

const dumps = (map) => ({
  'x.npy': npy(ramp(200), [4, 50]),
  'want.npy': npy(ramp(200, map), [4, 50]),
});

const formOf = ({ page }: App) => page.getByRole('form', { name: 'Case form' });

async function fill(app: App, name: string, text: string) {
  const row = formOf(app).getByRole('group', { name, exact: true });
  await row.getByRole('textbox').fill(text);
  await app.page.keyboard.press('Enter');
  await expect(row).toHaveClass(/given/);
}

test('a dropped kernel and two dumps give a green table at once', async ({ launch, scratch }) => {
  const kernel = KERNEL.replace('WG_SIZE', '64')
    .replace(', gain: f32', '')
    .replace('params.gain', '3');
  const files = writeFiles(scratch, { 'gain.wgsl': kernel, ...dumps((x) => 3 * x) });
  const app = await launch();
  await app.drop(files['want.npy'], files['gain.wgsl'], files['x.npy']);
  await expect(formOf(app)).toContainText('Nothing is missing');
  await app.expectVerdict('pass');
  await expect(app.row('dst')).toContainText('pass');
  expect(existsSync(join(scratch, 'gain.case.yaml'))).toBe(false);
});

test('the form fills in what is missing, and the YAML is the same file', async ({
  launch,
  scratch,
}) => {
  const windows = `\uFEFF${KERNEL.replaceAll('\n', '\r\n')}`;
  const files = writeFiles(scratch, { 'gain.wgsl': windows, ...dumps((x) => Math.max(x / 2, 0)) });
  const app = await launch();
  const { page } = app;
  await app.drop(files['gain.wgsl'], files['x.npy'], files['want.npy']);
  const open = page.getByRole('status', { name: 'What is open' });
  await expect(open).toContainText('2 missing');
  await app.expectVerdict('error');
  await expect(formOf(app).getByRole('group', { name: 'count' })).toContainText('guess');

  await fill(app, 'WG_SIZE', '32');
  await fill(app, 'gain', '1 / 2');
  await app.expectVerdict('fail');
  await formOf(app).getByRole('checkbox', { name: 'RECTIFY' }).check();
  await app.expectVerdict('pass');

  await page.getByRole('button', { name: 'YAML', exact: true }).click();
  await app.edit('gain: 1 / 2', 'gain: 0.25 # From the paper.');
  await app.expectVerdict('fail');
  await page.keyboard.press('ControlOrMeta+Shift+Y');
  await expect(formOf(app).getByRole('textbox', { name: 'gain' })).toHaveValue('0.25');
  await fill(app, 'gain', '0.5');
  await page.getByRole('button', { name: 'Confirm all guesses' }).click();
  await expect(open).not.toContainText('guessed');
  await app.expectVerdict('pass');

  await page.keyboard.press('ControlOrMeta+S');
  const path = join(scratch, 'gain.case.yaml');
  await expect.poll(() => existsSync(path)).toBe(true);
  expect(readFileSync(path, 'utf8')).toContain('gain: 0.5 # From the paper.\n');
  expect(readFileSync(path, 'utf8')).not.toContain('# guess');

  await app.drop(files['gain.wgsl'], files['x.npy']);
  await app.dialog.getByRole('button', { name: 'Open It' }).click();
  await app.expectVerdict('pass');
});

test('the editor completes and validates by the schema', async ({ launch, scratch }) => {
  const files = writeProject(scratch);
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.openFile('scale.case.yaml');
  await app.select('want.npy');
  await app.page.keyboard.press('ArrowRight');
  await app.page.keyboard.type(', exa');
  await expect(app.page.locator('.suggest-widget')).toContainText('The same bits');
  await app.page.keyboard.press('Tab');
  await app.page.keyboard.type('true');
  await expect(app.row('y')).toContainText('exact');

  await app.page.keyboard.press('Escape');
  await app.drop(
    writeFiles(scratch, { 'raw.layout.yaml': 'version: 1\ntensor: {}\n' })['raw.layout.yaml'],
  );
  await expect(app.tab('raw.layout.yaml')).toBeVisible();
  await expect(app.editor.locator('.squiggly-error').first()).toBeVisible();
});
