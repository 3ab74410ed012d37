import { readFileSync } from 'node:fs';
import { expect, test } from './app';
import { CASE, KERNEL, writeProject } from './project';

const TIME = /\d (µs|ms|s)/;
const SHOTS = process.env.KERNELSCOPE_SCREENSHOTS;

/** WASTE adds work that changes no result. */
const WASTEFUL = KERNEL.replace(
  '#ifdef HALVE',
  `  var noise = id.x;
  for (var turn = 0u; turn < WASTE; turn++) { noise = noise * noise + turn; }
  if (noise == 0xdeadbeefu) { return; }
#ifdef HALVE`,
);
const TUNABLE = CASE.replace(
  '    workgroups:',
  '    defines: { WASTE: 4000 } # Too much.\n    flops: 512\n    workgroups:',
);

test('times follow the text, and a kernel that fails gets none', async ({ launch, scratch }) => {
  const files = writeProject(scratch, {
    'scale.case.yaml': TUNABLE,
    'scale.wgsl': WASTEFUL,
    'plain.wgsl': KERNEL,
  });
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.page.keyboard.press('ControlOrMeta+Shift+T');
  await expect(app.row('y')).toContainText(TIME);
  await expect(app.table).toContainText('CPU time');
  await expect(app.detail).toContainText(/software adapter.*robust mode; cold cache/);
  await expect(app.detail.getByRole('img', { name: /Roofline: GFLOP/ })).toBeVisible();
  if (SHOTS) await app.screenshot(`${SHOTS}/timing.png`, 'light');

  await app.openFile('scale.wgsl');
  await app.edit('+ 1.0', '+ 2.0');
  await app.expectVerdict('fail');
  await expect(app.row('y')).not.toContainText(TIME);
  await app.edit('+ 2.0', '+ 1.0');
  await app.expectVerdict('pass');

  await app.answerDialogs({ open: [files['plain.wgsl']] });
  await app.command('Put a Kernel Beside');
  await app.pick('Another file');
  await expect(app.row('y')).toContainText(/× (faster|slower) \(.+ to .+\)|no difference/);
  await app.detail.getByRole('tab', { name: 'Timing' }).click();
  if (SHOTS) await app.screenshot(`${SHOTS}/timing-sides.png`, 'dark');
});

test('the tuner charts what passes, and writes the winner back unsaved', async ({
  launch,
  scratch,
}) => {
  // As written it fails, so that a winner is an improvement however the times fall.
  const text = TUNABLE.replace('WASTE: 4000', 'WASTE: 1, HALVE: true');
  const files = writeProject(scratch, { 'scale.case.yaml': text, 'scale.wgsl': WASTEFUL });
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('fail');
  await app.command('Tune Defines');
  const values = app.page.getByRole('textbox', { name: 'Values to try' });
  await values.fill('WASTE=');
  await expect(app.page.getByRole('button', { name: 'Search' })).toBeDisabled();
  await values.fill('WASTE=1,500,2000 HALVE=true,false');
  await values.press('Enter');
  await expect(app.page.getByRole('status', { name: 'Winner' })).toContainText('HALVE=false');
  await expect(app.page.getByRole('img', { name: /each candidate/ })).toBeVisible();
  const rejected = app.page.getByRole('list', { name: 'Candidates without a time' });
  await expect(rejected.getByText('HALVE=true')).toHaveCount(3);
  if (SHOTS) await app.screenshot(`${SHOTS}/tuner.png`, 'light');

  await app.page.getByRole('button', { name: 'Write Back' }).click();
  await app.expectVerdict('pass');
  await expect(app.editor).toContainText('HALVE: false } # Too much.');
  expect(readFileSync(files['scale.case.yaml'], 'utf8')).toBe(text);
});
