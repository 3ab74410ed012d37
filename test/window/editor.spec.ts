import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app';
import { KERNEL, npy, ramp, writeProject } from './project';

test('the editor knows the kernel: includes, names, bindings and dead branches', async ({
  launch,
  scratch,
}) => {
  const app = await launch({ files: [writeProject(scratch)['scale.case.yaml']] });
  const { page } = app;
  await app.expectVerdict('pass');

  await test.step('the inactive branch is dimmed, and the live one is not', async () => {
    const dimmed = app.editor.locator('.view-line:has(.text-inactive)');
    await expect(dimmed.filter({ hasText: '0.5' })).toHaveCount(1);
    await expect(dimmed.filter({ hasText: 'doubled' })).toHaveCount(0);
  });

  await test.step("a binding's hover has its tensor's type, shape and range", async () => {
    await app.select('samples');
    await app.command('Describe the Name');
    const hover = page.locator('.monaco-hover:visible');
    await expect(hover).toContainText('x: f32[4, 64]');
    await expect(hover).toContainText('-10.5 to 244.5');
    await page.keyboard.press('Escape');
  });

  await test.step('completion offers built-ins, and names from an include', async () => {
    await app.select('1.0;');
    const first = page.locator('.suggest-widget .monaco-list-row.focused');
    await page.keyboard.type('subgroupAd');
    await expect(first).toContainText('subgroupAdd');
    await page.keyboard.type('d + doub');
    await expect(first).toContainText('doubled');
    await page.keyboard.press('Escape');
    await app.command('Revert File');
    await app.expectVerdict('pass');
  });

  await test.step('go to definition opens the include, whose edits rerun the case', async () => {
    await app.select('doubled');
    await page.keyboard.press('F12');
    await expect(app.tab('maths.wgsl')).toHaveAttribute('aria-selected', 'true');
    await expect(page.getByText('Line 2, column 4')).toBeVisible();
    await app.edit('2.0', '3.0');
    await app.expectVerdict('fail');
  });

  await test.step('the list of runs leads back to the text that passed, and forward again', async () => {
    await page.keyboard.press('ControlOrMeta+Alt+Z');
    await app.expectVerdict('pass');
    await expect(app.editor).toContainText('2.0');
    const runs = page.getByRole('listbox', { name: 'Runs' }).getByRole('option');
    await runs
      .filter({ has: page.getByRole('img', { name: 'fail' }) })
      .first()
      .click();
    await app.expectVerdict('fail');
    await expect(app.editor).toContainText('3.0');
    await page.keyboard.press('ControlOrMeta+Alt+Z');
    await app.expectVerdict('pass');
  });

  await test.step('a param is changed in place, and reset', async () => {
    await page.getByRole('textbox', { name: 'GROUPS' }).fill('3');
    await page.keyboard.press('Enter');
    await app.expectVerdict('fail');
    await expect(app.detail).toContainText('unwritten');
    await page.getByRole('button', { name: 'Reset GROUPS' }).click();
    await app.expectVerdict('pass');
  });

  await test.step('the adapter picker moves the run to another adapter', async () => {
    await page.keyboard.press('ControlOrMeta+Shift+A');
    await app.pick('SwiftShader');
    await expect(page.getByRole('contentinfo')).toContainText(/swiftshader/i);
    await app.expectVerdict('pass');
  });
});

test('saving keeps the BOM and CRLF, and files changed on disk rerun without harm', async ({
  launch,
  scratch,
}) => {
  const windows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const files = writeProject(scratch, { 'scale.wgsl': windows(KERNEL) });
  const kernel = files['scale.wgsl'];
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  const before = readdirSync(scratch);

  await test.step('save, from the native menu', async () => {
    await app.edit('+ 1.0', '+ 1.5 /* é */\n');
    await expect(app.tab('scale.wgsl, unsaved')).toBeVisible();
    await app.electron.evaluate(({ Menu }) =>
      Menu.getApplicationMenu()?.getMenuItemById('file.save')?.click(),
    );
    await expect(app.tab('unsaved')).toHaveCount(0);
    expect(readFileSync(kernel, 'utf8')).toBe(windows(KERNEL.replace('+ 1.0', '+ 1.5 /* é */\n')));
    expect(readdirSync(scratch)).toEqual(before);
    await app.expectVerdict('fail');
  });

  await test.step('a kernel and a dump that change on disk rerun', async () => {
    writeFileSync(kernel, KERNEL);
    await app.expectVerdict('pass');
    await expect(app.editor).not.toContainText('1.5');
    rmSync(files['want.npy']);
    await app.expectVerdict('error');
    writeFileSync(
      files['want.npy'],
      npy(
        ramp(256, (x) => 2 * x + 7),
        [4, 64],
      ),
    );
    await app.expectVerdict('fail');
  });

  await test.step('unsaved text is neither replaced nor saved over the other text unasked', async () => {
    await app.edit('+ 1.0', '+ 7.0');
    await app.expectVerdict('pass');
    const theirs = `// theirs\n${KERNEL}`;
    writeFileSync(kernel, theirs);
    await expect(app.page.getByText('scale.wgsl changed on disk.')).toBeVisible();
    await expect(app.editor).toContainText('7.0');
    await app.page.keyboard.press('ControlOrMeta+S');
    await app.dialog.getByRole('button', { name: 'Cancel' }).click();
    expect(readFileSync(kernel, 'utf8')).toBe(theirs);
    await app.page.keyboard.press('ControlOrMeta+S');
    await app.dialog.getByRole('button', { name: 'Overwrite' }).click();
    await expect.poll(() => readFileSync(kernel, 'utf8')).toBe(KERNEL.replace('+ 1.0', '+ 7.0'));
  });

  await test.step('a save that fails says why and keeps the text', async () => {
    await app.openFile('maths.wgsl');
    await app.edit('Shared', 'Mine');
    rmSync(join(scratch, 'lib'), { recursive: true });
    await app.page.keyboard.press('ControlOrMeta+S');
    await expect(app.dialog).toContainText('maths.wgsl: not saved: its folder does not exist');
    await app.page.keyboard.press('Escape');
    await expect(app.editor).toContainText('Mine');
  });

  await test.step('closing an unsaved tab asks', async () => {
    await app.page.keyboard.press('ControlOrMeta+W');
    await app.dialog.getByRole('button', { name: 'Discard Edits' }).click();
    await expect(app.tab('maths.wgsl')).toHaveCount(0);
  });
});

test('unsaved text and the workspace survive a crash and a quit', async ({ launch, scratch }) => {
  const files = writeProject(scratch);
  const drafts = join(scratch, '.settings', 'drafts');
  let app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.openFile('scale.case.yaml');
  await app.openFile('scale.wgsl');
  await app.edit('+ 1.0', '+ 4.25');
  await app.expectVerdict('fail');
  await expect
    .poll(() => readdirSync(drafts).filter((name) => name.endsWith('.json')))
    .toHaveLength(1);
  app.electron.process().kill('SIGKILL');
  await app.electron.waitForEvent('close');

  app = await launch();
  await app.expectVerdict('fail');
  await expect(app.tab('scale.case.yaml')).toBeVisible();
  await expect(app.tab('scale.wgsl, unsaved')).toHaveAttribute('aria-selected', 'true');
  await app.edit('4.25', '8.75');
  await app.electron.close();

  app = await launch();
  await expect(app.editor).toContainText('8.75');
  expect(readFileSync(files['scale.wgsl'], 'utf8')).toBe(KERNEL);
  await app.page.keyboard.press('ControlOrMeta+R');
  await expect(app.dialog.getByRole('option')).toHaveText([/scale\.case\.yaml/]);
  await app.page.keyboard.press('Escape');

  // Playwright cannot follow a page through a crash, so the desktop process looks instead.
  await app.electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const reloaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return reloaded.then(() => undefined);
  });
  const pageText = () =>
    app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(pageText).toContain('8.75');
});
