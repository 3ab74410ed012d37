import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test, type App } from './app';
import { CASE, KERNEL, writeProject } from './project';

const sideOf = ({ page }: App, side: 'A' | 'B') =>
  page.getByRole('group', { name: `Side ${side}` });
const editorOf = ({ page }: App, side: 'original' | 'modified') => page.locator(`.editor.${side}`);

async function putBeside(app: App, choice: string) {
  await app.page.keyboard.press('ControlOrMeta+\\');
  await app.pick(choice);
}

/** Types at the end of the line that holds this text. */
async function append(app: App, side: 'original' | 'modified', line: string, text: string) {
  await editorOf(app, side).locator('.view-line', { hasText: line }).last().click();
  await app.page.keyboard.press('End');
  await app.page.keyboard.insertText(text);
}

test('two kernels are compared side by side, and one is taken over', async ({
  launch,
  scratch,
}) => {
  const files = writeProject(scratch);
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await putBeside(app, 'A copy of scale.wgsl');
  await expect(app.row('y')).toContainText('same work');
  await expect(app.table.getByRole('columnheader')).toHaveText([
    'Stage',
    'A against ref',
    'B against ref',
    'A against B',
  ]);

  await append(app, 'modified', 'doubled(', ' y[id.x] = 2 * (samples[id.x] + 0.5);');
  await expect(app.row('y')).toContainText('bit-identical');
  await append(app, 'original', 'doubled(', ' y[id.x] *= 2;');
  await app.expectVerdict('fail');
  // The first sample is -10.5, so A holds -40 and B holds -20: one binade apart.
  await expect(app.row('y')).toContainText('[0, 0] 0xc2200000 ≠ 0xc1a00000, 8,388,608 ULP');
  await expect(sideOf(app, 'A')).toContainText('fail');
  await expect(sideOf(app, 'B')).toContainText('pass');
  await expect(app.detail).toContainText('255 of 256 values differ');

  await app.page.keyboard.press('ControlOrMeta+T');
  await expect(sideOf(app, 'B')).toHaveCount(0);
  await app.expectVerdict('pass');
  expect(readFileSync(files['scale.wgsl'], 'utf8')).toBe(KERNEL);
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => readFileSync(files['scale.wgsl'], 'utf8')).toContain('+ 0.5);');
  expect(readdirSync(scratch).filter((name) => name.endsWith('.wgsl'))).toEqual(['scale.wgsl']);

  // The run list leads back to the A that failed, and from there to the text that last passed.
  await app.page.getByRole('listbox', { name: 'Runs' }).getByRole('option').nth(1).click();
  await app.expectVerdict('fail');
  await app.command('Back to the Text That Last Passed');
  await app.expectVerdict('pass');
  await expect(app.editor).toContainText('0.5);');
});

test('B is the version at git HEAD, marks its own errors, and survives a restart', async ({
  launch,
  scratch,
}) => {
  const files = writeProject(scratch);
  const git = (...words) => execFileSync('git', ['-C', scratch, ...words], { stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Add');
  writeFileSync(files['scale.wgsl'], KERNEL.replace('+ 1.0', '- 1.0'));
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('fail');
  await putBeside(app, 'scale.wgsl at git HEAD');
  await expect(sideOf(app, 'B')).toContainText('pass');

  await append(app, 'modified', 'doubled(', ' slip();');
  await expect(app.row('y')).toContainText('could not run');
  await expect(editorOf(app, 'modified').locator('.squiggly-error')).toHaveCount(1);
  await expect(editorOf(app, 'original').locator('.squiggly-error')).toHaveCount(0);
  await app.electron.close();

  const again = await launch();
  await expect(editorOf(again, 'modified')).toContainText('slip');
  await expect(again.row('y')).toContainText('could not run');
  await putBeside(again, 'A copy');
  await expect(again.dialog).toContainText('edits that are in no file');
});

test('a fused kernel with its own dispatch replaces a run of stages', async ({
  launch,
  scratch,
}) => {
  const negate = `@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { y[id.x] *= -1; }`;
  const files = writeProject(scratch, {
    'negate.wgsl': negate,
    'fused.wgsl': KERNEL.replace('(64)', '(32)').replace(
      'doubled(samples[id.x]) + 1.0',
      '(2 * samples[id.x] + 1) * -1',
    ),
  });
  const second = `  - name: negate
    shader: negate.wgsl
    workgroups: [GROUPS]
    expect:
      negated: { tensor: y, ref: { formula: -2 * x - 1 } }
`;
  writeFileSync(files['scale.case.yaml'], second, { flag: 'a' });
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.answerDialogs({ open: [files['fused.wgsl']] });
  await putBeside(app, 'A fused kernel');
  await expect(app.dialog.getByRole('option')).toHaveCount(1);
  await app.pick('negate');
  await expect(sideOf(app, 'B')).toContainText('fail');

  await app.page.getByRole('button', { name: 'Launch' }).click();
  await app.page.getByRole('textbox', { name: 'workgroups of B' }).fill('2 * GROUPS');
  await app.page.keyboard.press('Enter');
  await expect(app.row('negated')).toContainText('bit-identical');
  await app.page.getByRole('button', { name: 'Take Over' }).click();
  await expect(app.table.getByRole('row', { name: /scale to negate/ })).toContainText('pass');
  await expect(app.row('y')).toHaveCount(0);
});

test('the verdict, the steps and F8 take in a B that fails at a later step', async ({
  launch,
  scratch,
}, info) => {
  const files = writeProject(scratch, {
    'scale.case.yaml': CASE.replace('tensors:', 'steps: 3\ntensors:').replace(
      'samples: x',
      'samples: x, now: step',
    ),
    'scale.wgsl': `${KERNEL.replace('  if (', '  _ = now;\n  if (')}
@group(0) @binding(2) var<uniform> now: u32;`,
  });
  const app = await launch({ files: [files['scale.case.yaml']] });
  const steps = app.page.getByRole('radiogroup', { name: 'step' });
  await app.expectVerdict('pass');
  await putBeside(app, 'A copy of scale.wgsl');
  await expect(app.summary).toContainText('B: 3 checks within limits');

  await append(app, 'modified', 'doubled(', ' if (now == 2u) { y[id.x] = 1; }');
  await app.expectVerdict('fail');
  await expect(app.summary).toContainText('B: First at scale › y, step 2 · 1 of 3 rows');
  await expect(app.summary).toContainText('A passes');
  await expect(sideOf(app, 'A')).toContainText('pass');
  await expect(steps.getByRole('radio', { checked: true })).toHaveAccessibleName('2 fail');
  await expect(app.detail.getByRole('heading').getByRole('img')).toHaveAccessibleName('fail');
  await app.page.screenshot({ path: info.outputPath('b-fails.png') });
  await steps.getByRole('radio', { name: '0 pass' }).click();
  await app.page.keyboard.press('F8');
  await expect(steps.getByRole('radio', { checked: true })).toHaveAccessibleName('2 fail');

  await append(app, 'modified', '#endif', '\nslip();');
  await app.expectVerdict('error');
  await expect(steps.getByRole('radio', { name: 'pass' })).toHaveCount(0);
  await app.page.screenshot({ path: info.outputPath('b-error.png') });
  await app.page.keyboard.press('ControlOrMeta+W');
  await app.expectVerdict('pass');
});

test('Undo reverses the takeover of another file, and not the typing in it', async ({
  launch,
  scratch,
}, info) => {
  const files = writeProject(scratch, { 'other.wgsl': KERNEL });
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.answerDialogs({ open: [files['other.wgsl']] });
  await putBeside(app, 'Another file');
  await append(app, 'modified', 'doubled(', ' y[id.x] = 0;');
  await expect(sideOf(app, 'B')).toContainText('fail');
  await app.page.keyboard.press('ControlOrMeta+T');
  await expect(app.editor.getByRole('textbox', { name: 'Text of scale.case.yaml' })).toBeFocused();
  await app.expectVerdict('fail');
  await app.page.screenshot({ path: info.outputPath('taken-over.png') });

  await app.page.keyboard.press('ControlOrMeta+Z');
  await app.expectVerdict('pass');
  await expect(app.tab('unsaved')).toHaveText(['other.wgsl']);
});

test('one Undo reverses a takeover in every file that it changed', async ({ launch, scratch }) => {
  const files = writeProject(scratch);
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await putBeside(app, 'A copy of scale.wgsl');
  await append(app, 'modified', 'doubled(', ' // Wider.');
  await app.page.getByRole('button', { name: 'Launch' }).click();
  await app.page.getByRole('textbox', { name: 'workgroups of B' }).fill('1');
  await app.page.keyboard.press('Enter');
  await expect(sideOf(app, 'B')).toContainText('fail');
  await app.page.keyboard.press('ControlOrMeta+T');
  await expect(app.editor.getByRole('textbox', { name: 'Text of scale.wgsl' })).toBeFocused();
  await expect(app.tab('unsaved')).toHaveCount(2);

  await app.page.keyboard.press('ControlOrMeta+Z');
  await expect(app.tab('unsaved')).toHaveCount(0);
  await app.expectVerdict('pass');
  await app.page.keyboard.press('ControlOrMeta+Shift+Z');
  await expect(app.tab('unsaved')).toHaveCount(2);
  await app.expectVerdict('fail');
});
