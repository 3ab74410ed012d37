import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, GATE, ROOT, test } from './app';
import { descendants, KERNEL, writeFiles, writeProject } from './project';

const STAGES = ['key', 'value', 'gate', 'gated', 'normalized', 'conv_out', 'result'];
const capture = (name: string) => readFileSync(join(ROOT, 'fixtures/ple', name));

test('from a first start to the stage that goes wrong, and back', async ({ launch, scratch }) => {
  const app = await launch({ size: [1280, 800] });
  const { page } = app;
  const selected = app.table.getByRole('row', { selected: true }).locator('.name');
  const token = page
    .getByRole('radiogroup', { name: 'token' })
    .getByRole('radio', { checked: true });

  await test.step('it opens on the shipped capture, already run', async () => {
    await app.expectVerdict('pass');
    await expect(page).toHaveTitle(/Kernelscope/);
    await expect(app.table.locator('[role="gridcell"].name')).toHaveText(STAGES);
    await expect(app.table.getByRole('columnheader')).toContainText([
      'Verdict',
      'Rel. L1',
      'Limit',
      'Mean |ref|',
      'Max |d|',
      'NaN, Inf',
    ]);
    await expect(app.row('key')).toHaveText(
      /pass\s*\d\.\d\de-[678]\s*\de-5\s*\d\.\d\de[-+]\d\s*\d\.\d\de-\d+\s*0 \/ 0/,
    );
  });

  await test.step('the keyboard steps through stages and tokens, and the editor follows', async () => {
    await page.keyboard.press('ControlOrMeta+2');
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
    await expect(selected).toHaveText('gate');
    await expect(token).toHaveText('1');
    await expect(app.tab(GATE.file)).toHaveAttribute('aria-selected', 'true');
  });

  await test.step('a changed sign fails without a save, and nothing is green meanwhile', async () => {
    await app.select(GATE.right);
    // The page counts for itself, right after the edit is drawn and before any result can come.
    await page.evaluate(() => {
      const green = getComputedStyle(document.querySelector('.summary .tone-pass')).color;
      const countGreen = () =>
        [...document.querySelectorAll('main :not(.view-lines *)')].filter(
          (element) => getComputedStyle(element).color === green,
        ).length;
      window.green = { before: countGreen() };
      addEventListener('paste', () => setTimeout(() => (window.green.after = countGreen())), true);
    });
    await app.paste(GATE.wrong);
    await app.expectVerdict('fail');
    const green = await page.evaluate(() => window.green);
    expect(green.before).toBeGreaterThan(STAGES.length);
    expect(green.after).toBe(0);
    const flags = [
      'pass',
      'pass',
      /fail\s*introduced/,
      /fail\s*inherited/,
      'pass',
      'pass',
      /fail\s*inherited/,
    ];
    await expect(app.summary).toContainText('First at gate, token 0');
    await expect(selected).toHaveText('gate');
    await expect(app.editor.locator('.glyph-fail')).toBeVisible();
    await expect(app.table.locator('[role="gridcell"].flag')).toHaveText(flags);
  });

  await test.step('the next failure has its map, histogram, worst elements and chart', async () => {
    await page.keyboard.press('F8');
    await expect(selected).toHaveText('gated');
    for (const name of ['Error map', 'Histogram of errors', 'Error by stage and step'])
      await expect(app.detail.getByRole('img', { name }).locator('canvas')).toBeVisible();
    const worst = app.detail.getByRole('grid', { name: 'Worst elements' });
    await expect(worst.getByRole('row').nth(1)).toHaveText(
      /\[\d+, \d+\].*0x[0-9a-f]{8}.*0x[0-9a-f]{8}/,
    );

    const map = app.detail.getByRole('application', { name: 'Error map' });
    await page.keyboard.press('F7');
    await expect(worst.getByRole('row', { selected: true })).toContainText('[0, 0]');
    await map.press('ArrowDown');
    await expect(worst.getByRole('row', { selected: true })).toContainText('[1, 0]');
    const whole = await map.getAttribute('data-view');
    await map.press('+');
    await expect(map).not.toHaveAttribute('data-view', whole);
    await map.click();
    await expect(worst.getByRole('row', { selected: true })).not.toContainText('[1, 0]');
  });

  await test.step('undo makes it green', async () => {
    await app.tab(GATE.file).click();
    await page.keyboard.press('ControlOrMeta+1');
    await page.keyboard.press('ControlOrMeta+Z');
    await app.expectVerdict('pass');
    await expect(app.tab('unsaved')).toHaveCount(0);
  });

  await test.step('my own captures run, and it is they that are checked', async () => {
    const reference = capture('ple_out.bin');
    reference.writeFloatLE(1000, reference.length - 4);
    const mine = writeFiles(scratch, {
      'ple_in.bin': capture('ple_in.bin'),
      'ple_out.bin': reference,
    });
    await app.drop(mine['ple_out.bin'], mine['ple_in.bin']);
    await app.expectVerdict('fail');
    await expect(app.detail.getByRole('grid', { name: 'Worst elements' })).toContainText('1000');
    writeFiles(scratch, { 'ple_out.bin': capture('ple_out.bin') });
    await app.expectVerdict('pass');
  });

  await test.step('so do captures of another geometry, 200 wide with 3 streams', async () => {
    const folder = join(scratch, 'other');
    const geometry = ['2', '200', '3', '5', '4', '3'];
    const output = readFileSync(join(ROOT, `test/data/ple/${geometry.join('-')}.bin`));
    writeFiles(folder, { 'ple_out.bin': output });
    execFileSync(process.execPath, [
      join(ROOT, 'fixtures/ple/make-input.mjs'),
      folder,
      ...geometry,
    ]);
    await app.drop(join(folder, 'ple_in.bin'), join(folder, 'ple_out.bin'));
    await expect(app.summary).toContainText('35 checks within limits');
    await expect(app.detail).toContainText('f32[3, 200]');
  });

  await test.step('a truncated capture is named, with both sizes', async () => {
    const whole = capture('ple_in.bin');
    const cut = writeFiles(scratch, { 'cut/ple_in.bin': whole.subarray(0, 100_000) });
    await app.drop(cut['cut/ple_in.bin'], join(scratch, 'ple_out.bin'));
    await expect(app.dialog).toContainText(new RegExp(`ple_in.bin.*${whole.length}.*100000`));
    await page.keyboard.press('Escape');
  });

  await test.step('the gallery opens a shipped case', async () => {
    await page.keyboard.press('ControlOrMeta+E');
    await expect(page.locator('.gallery button').first()).toBeFocused();
    await page.locator('.gallery').getByRole('button', { name: 'PLE block A' }).press('Enter');
    await app.expectVerdict('pass');
    await expect(
      page.getByRole('listbox', { name: 'Files' }).locator(`[title^="${scratch}"]`),
    ).toHaveCount(0);
  });
});

test('saving a shipped example leaves it alone and makes a copy that runs', async ({
  launch,
  scratch,
}) => {
  const installed = join(ROOT, 'shaders/ple', GATE.file);
  const original = readFileSync(installed, 'utf8');
  const app = await launch();
  await app.expectVerdict('pass');
  await app.breakGate();
  mkdirSync(join(scratch, 'mine'));
  await app.answerDialogs({ open: [join(scratch, 'mine')] });
  await app.expectVerdict('fail');
  await app.page.keyboard.press('ControlOrMeta+S');
  await app.dialog.getByRole('button', { name: 'Save a Copy' }).click();
  await expect(app.tab('unsaved')).toHaveCount(0);
  await app.expectVerdict('fail');

  const copy = join(scratch, 'mine/ple');
  expect(readFileSync(installed, 'utf8')).toBe(original);
  expect(readFileSync(join(copy, 'shaders/ple', GATE.file), 'utf8')).toBe(
    original.replace(GATE.right, GATE.wrong),
  );

  await app.edit(GATE.wrong, GATE.right);
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(app.tab('unsaved')).toHaveCount(0);
  const cli = [
    join(ROOT, 'out/main/cli.js'),
    'run',
    join(copy, 'fixtures/ple/ple.case.yaml'),
    '--json',
  ];
  expect(JSON.parse(execFileSync(process.execPath, cli, { encoding: 'utf8' })).verdict).toBe(
    'pass',
  );
  expect(await app.questions()).toEqual([]);
});

test('bad input gets a clear error, and loses nothing', async ({ launch, scratch }) => {
  const files = writeProject(scratch, { 'scale.wgsl': `${KERNEL}// note\n` });
  const app = await launch({ files: [files['scale.case.yaml']] });
  const { page } = app;
  await app.expectVerdict('pass');
  await app.edit('// note', '// unsaved');

  // Software adapters cap a loop's turns, so the loops are nested. Each turn reads the last one's store.
  const ENDLESS =
    '1.0; while (y[id.x] != 0.125) { while (y[id.x] != 0.25) { while (y[id.x] != 0.375) { y[id.x] = abs(y[id.x]) + 1.0; } } }';
  async function hang() {
    await app.edit('1.0;', ENDLESS);
    await expect(page.getByRole('region', { name: 'Results' })).toHaveAttribute(
      'aria-busy',
      'true',
    );
    await page.waitForTimeout(700);
  }
  async function expectErrorThenRecovery(message: RegExp) {
    await app.expectVerdict('error');
    await expect(app.detail).toContainText(message);
    await expect(page.locator('[aria-label="Results"] [data-verdict="pass"]')).toHaveCount(0);
    await page.keyboard.press('ControlOrMeta+1');
    await page.keyboard.press('ControlOrMeta+Z');
    await app.expectVerdict('pass');
    await expect(app.editor).toContainText('unsaved');
  }
  const kill = (pattern: RegExp) => {
    const found = descendants(app.electron.process().pid, pattern);
    expect(found).not.toEqual([]);
    for (const id of found) process.kill(id, 'SIGKILL');
  };

  await test.step('a WGSL error is a marker on its line as written', async () => {
    await app.edit('doubled(', 'tripled(');
    await expect(app.editor.locator('.squiggly-error')).toBeVisible();
    await app.detail.getByRole('button', { name: 'scale.wgsl:11:13' }).click();
    await expect(page.getByText('Line 11, column 13')).toBeVisible();
    await expectErrorThenRecovery(/tripled/);
    await expect(app.editor.locator('.squiggly-error')).toHaveCount(0);
  });

  await test.step("a size past the adapter's limits names the limit", async () => {
    await app.edit('size(64)', 'size(1, 1, 4096)');
    await expectErrorThenRecovery(/maxCompute\w+/);
  });

  await test.step('the Stop key ends an endless shader', async () => {
    await hang();
    await page.keyboard.press('Shift+F5');
    await expectErrorThenRecovery(/Stopped/);
  });

  await test.step('a killed runner', async () => {
    await hang();
    kill(/runner\.js/);
    await expectErrorThenRecovery(/runner/);
  });

  await test.step('a killed engine', async () => {
    await hang();
    kill(/cli\.js serve/);
    await expectErrorThenRecovery(/engine ended/);
  });

  await test.step('the timeout ends an endless shader', async () => {
    await app.command('Set Timeout');
    await app.pick('2 seconds');
    await app.expectVerdict('pass');
    await hang();
    await expectErrorThenRecovery(/timeout/);
  });

  await test.step('quitting leaves no process behind', async () => {
    await hang();
    const children = descendants(app.electron.process().pid, /runner\.js|cli\.js serve/);
    expect(children.length).toBeGreaterThan(1);
    await app.electron.close();
    await expect.poll(() => descendants(0).filter((id) => children.includes(id))).toEqual([]);
  });
});

test('200 stages and 64 steps, with arms and rows that only inform, stay within reach', async ({
  launch,
  scratch,
}) => {
  const stage = (name: string, rows: string) =>
    `  - { name: ${name}, shader: scale.wgsl, bind: { samples: x }, workgroups: [4], expect: { ${rows} } }\n`;
  const head = 'version: 1\ntensors: { x: x.npy, y: { dtype: f32, shape: [4, 64] } }\n';
  const stages = Array.from({ length: 200 }, (_, index) =>
    stage(`s${index}`, `y: { ref: ${index === 190 ? 'x' : 'want'}.npy, unchanged: expected }`),
  );
  const files = writeProject(scratch, {
    'long.case.yaml': `${head}stages:\n${stages.join('')}`,
    'steps.case.yaml': `${head}steps: 64\narms: { plain: {}, other: { edit: [{ file: scale.wgsl, replace: '+ 1.0', with: '+ 0.5 + 0.5' }] } }\nstages:\n${stage('scale', 'y: { ref: want.npy }, hint: { tensor: y, ref: x.npy, info: true }')}`,
  });
  const app = await launch({ files: [files['long.case.yaml']] });
  await app.expectVerdict('fail');
  await expect(app.row('s190 › y')).toBeInViewport();
  expect(await app.table.getByRole('row').count()).toBeLessThan(50);

  await app.drop(files['steps.case.yaml']);
  await app.expectVerdict('pass');
  await expect(app.summary).toContainText('128 checks within limits, 128 only inform');
  await expect(app.row('hint')).toContainText('info');
  for (let step = 0; step < 63; step++) await app.page.keyboard.press('F6');
  await expect(app.page.getByRole('radio', { name: '63', checked: true })).toBeInViewport();
});
