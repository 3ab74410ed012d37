import { join } from 'node:path';
import axe from 'axe-core';
import { expect, ROOT, test, type App } from './app';
import { npy, ramp, writeFiles, writeProject } from './project';

async function expectAccessible(app: App, what: string) {
  for (const theme of ['light', 'dark'] as const) {
    await app.setTheme(theme);
    await app.settle();
    await app.page.evaluate(`window.axe ? 0 : (() => { ${axe.source} })()`);
    const { violations } = await app.page.evaluate(() =>
      window.axe.run({ resultTypes: ['violations'] }),
    );
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
    expect.soft(found, `${what}, ${theme}`).toEqual([]);
  }
}

test('axe finds nothing in any screen, light or dark', async ({ launch, scratch }) => {
  const app = await launch({ size: [1280, 800] });
  await app.expectVerdict('pass');
  await app.breakGate();
  await app.expectVerdict('fail');
  await expectAccessible(app, 'a failing case');

  await app.page.keyboard.press('ControlOrMeta+Shift+P');
  await expectAccessible(app, 'the palette');
  await app.page.keyboard.press('Escape');

  await app.page.keyboard.press('ControlOrMeta+E');
  await expectAccessible(app, 'the gallery');

  await app.drop(writeProject(scratch)['scale.case.yaml']);
  await expect(app.editor.locator('.text-inactive').first()).toBeVisible();
  await app.edit('doubled(', 'tripled(');
  await app.expectVerdict('error');
  await expectAccessible(app, 'stale rows, an error and an inactive branch');

  writeFiles(scratch, { 'a/x.npy': npy(ramp(64)), 'b/x.npy': npy(ramp(64, (x) => -x)) });
  await app.drop(join(scratch, 'a'), join(scratch, 'b'));
  await expect(app.row('x')).toBeVisible();
  await expectAccessible(app, 'a diff');
});

test('axe finds nothing in the inspector or its layout dialog', async ({ launch, scratch }) => {
  const files = writeFiles(scratch, {
    'dumps/layers.0.a.npy': npy(ramp(64).with(9, NaN), [2, 4, 8]),
    'dumps/layers.0.b.npy': npy(ramp(64)),
    'raw.bin': new Uint8Array(64).fill(200),
  });
  const app = await launch({ files: [join(scratch, 'dumps')], size: [1280, 800] });
  await expect(app.page.getByRole('gridcell', { name: 'NaN', exact: true })).toBeVisible();
  await expectAccessible(app, 'the inspector');
  await app.drop(files['raw.bin']);
  await expect(app.dialog.getByRole('table', { name: 'Preview' })).toBeVisible();
  await expectAccessible(app, 'the layout dialog');
});

test('axe finds nothing in the tools around a case', async ({ launch }) => {
  const app = await launch({ size: [1280, 800] });
  const { page } = app;
  await app.expectVerdict('pass');

  await app.detail.getByRole('application').click();
  await page.keyboard.press('F9');
  await expect(app.detail).toContainText(/Invocation \d+/);
  await expectAccessible(app, 'the probe');

  await app.command('Switch Between the Case Form');
  await expect(page.getByText('Nothing is missing')).toBeVisible();
  await expectAccessible(app, 'the case form');

  await app.command('Put a Kernel Beside');
  await app.pick('copy');
  await expect(app.table).toContainText('A against B');
  await expectAccessible(app, 'side by side');

  await app.drop(join(ROOT, 'fixtures/fp8/fp8.case.yaml'));
  await page.getByRole('radio', { name: 'Rivals' }).click();
  await expectAccessible(app, 'arms and rivals');
});

test('the keyboard reaches every pane and every control, and no two commands share a key', async ({
  launch,
}) => {
  const app = await launch();
  const { page } = app;
  await app.expectVerdict('pass');
  await expect(app.detail.getByRole('grid', { name: 'Worst elements' })).toBeVisible();
  await expect(app.editor).toBeVisible();

  for (const [digit, pane] of ['centre', 'table', 'detail', 'side'].entries()) {
    await page.keyboard.press(`ControlOrMeta+${digit + 1}`);
    await expect(page.locator(`[data-pane="${pane}"]:focus-within`)).toHaveCount(1);
  }

  // Tab indents in the editor until this key hands it back.
  await page.keyboard.press('ControlOrMeta+1');
  await app.command('Toggle Tab Moves Focus');
  const controls = await page.evaluate(() => {
    const all = [
      ...document.querySelectorAll('button:enabled, input, select, [tabindex="0"]'),
    ].filter(
      (element) =>
        element.checkVisibility() && element.tabIndex >= 0 && !element.closest('.monaco-editor'),
    );
    window.unreached = new Set(all);
    addEventListener('focus', ({ target }) => window.unreached.delete(target), true);
    return all.length;
  });
  expect(controls).toBeGreaterThan(15);
  for (let presses = 0; presses < controls + 10; presses++) await page.keyboard.press('Tab');
  expect(
    await page.evaluate(() => [...window.unreached].map(({ outerHTML }) => outerHTML)),
  ).toEqual([]);

  const keys = await app.electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu().items.flatMap(({ submenu }) =>
      submenu.items.flatMap((item) => item.accelerator ?? []),
    ),
  );
  const spelled = keys.map((key) => key.replace(/CommandOrControl|CmdOrCtrl/, 'Ctrl'));
  expect(spelled.length).toBeGreaterThan(25);
  expect(spelled.filter((key, index) => spelled.indexOf(key) !== index)).toEqual([]);
});
