import { lstatSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type App } from './app';
import { KERNEL, writeProject } from './project';

const noticeOf = ({ page }: App, text: string) => page.getByRole('alert').filter({ hasText: text });

/** The case's kernel is a link to `store/real.wgsl`. */
function writeLinkedProject(folder: string) {
  const files = writeProject(folder, { 'store/real.wgsl': KERNEL });
  rmSync(files['scale.wgsl']);
  symlinkSync(files['store/real.wgsl'], files['scale.wgsl']);
  return files;
}

test("an edit to a link's target is an edit to the case's kernel", async ({
  launch,
  scratch,
}, info) => {
  const files = writeLinkedProject(scratch);
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.openFile('maths.wgsl');
  await app.drop(files['store/real.wgsl']);
  await expect(app.editor).toContainText('@compute');
  await app.edit('+ 1.0', '- 1.0');
  await app.expectVerdict('fail');
  await expect(app.tab('unsaved')).toHaveText(['scale.wgsl']);
  await app.page.screenshot({ path: info.outputPath('link.png') });

  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(app.tab('unsaved')).toHaveCount(0);
  expect(readFileSync(files['store/real.wgsl'], 'utf8')).toContain('- 1.0');
  expect(lstatSync(files['scale.wgsl']).isSymbolicLink()).toBe(true);
  await app.expectVerdict('fail');
});

test('a case that is opened later runs the unsaved target, also after a restart', async ({
  launch,
  scratch,
}) => {
  const files = writeLinkedProject(scratch);
  const { 'scale.case.yaml': otherCase } = writeProject(join(scratch, 'other'));
  const app = await launch({ files: [otherCase] });
  await app.expectVerdict('pass');
  await app.drop(files['store/real.wgsl']);
  await expect(app.editor.getByRole('textbox', { name: 'Text of real.wgsl' })).toBeFocused();
  await app.edit('+ 1.0', '- 1.0');
  await app.drop(files['scale.case.yaml']);
  await app.expectVerdict('fail');
  await app.electron.close();

  const again = await launch();
  await again.expectVerdict('fail');
  await expect(again.tab('unsaved')).toHaveCount(1);
  await again.tab('unsaved').click();
  await again.command('Revert File');
  await again.expectVerdict('pass');
  await expect(again.tab('unsaved')).toHaveCount(0);
});

test('a tab that the case does not read says so, and equal names differ', async ({
  launch,
  scratch,
}, info) => {
  const [one, two] = ['one', 'two'].map((name) => writeProject(join(scratch, name, 'kernels')));
  const app = await launch({ files: [one['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.openFile('scale.wgsl');
  await app.drop(two['scale.case.yaml']);
  await expect(app.tab('scale.wgsl')).toHaveText([/one.kernels/, /two.kernels/]);
  await app.expectVerdict('pass');
  const notice = noticeOf(app, 'does not read');
  await expect(notice).toHaveCount(0);

  await app.tab('not in this case').click();
  await expect(notice).toContainText('Not run: the case does not read this file');
  await app.edit('+ 1.0', 'garbage');
  await app.page.screenshot({ path: info.outputPath('unread.png') });
  await notice.getByRole('button', { name: "Open the Case's scale.wgsl" }).click();
  await expect(app.editor).toContainText('+ 1.0');
  await expect(notice).toHaveCount(0);
});

test('a kernel that goes from the disk says why its tab is empty', async ({
  launch,
  scratch,
}, info) => {
  const files = writeProject(scratch);
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.openFile('scale.wgsl');
  rmSync(files['scale.wgsl']);
  const deleted = noticeOf(app, 'scale.wgsl was deleted');
  await expect(deleted).toBeVisible();
  await app.expectVerdict('error');
  await app.page.screenshot({ path: info.outputPath('deleted.png') });

  await deleted.getByRole('button', { name: 'Bring Its Text Back' }).click();
  await app.expectVerdict('pass');
  await expect(deleted).toBeVisible();
  await app.tab('unsaved').click();
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(deleted).toHaveCount(0);
  expect(readFileSync(files['scale.wgsl'], 'utf8')).toBe(KERNEL);

  writeFileSync(files['scale.wgsl'], Uint8Array.of(0xff, 0xfe, 0x41, 0));
  await expect(noticeOf(app, 'not UTF-8')).toBeVisible();
  writeFileSync(files['scale.wgsl'], KERNEL);
  await app.expectVerdict('pass');
  await expect(noticeOf(app, 'scale.wgsl')).toHaveCount(0);
});
