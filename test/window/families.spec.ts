import { join } from 'node:path';
import { expect, ROOT, test } from './app';

const shipped = (name: string) => join(ROOT, 'fixtures', `${name}.case.yaml`);

test('the first start offers every family, and each opens green', async ({ launch }) => {
  test.slow();
  const app = await launch();
  const families = app.page.getByRole('navigation').locator('.families').getByRole('button');
  await expect(families).toHaveText(['ple', 'controllers', 'fp8', 'moe', 'nvfp4']);
  for (const [family, title] of [
    ['controllers', 'Controllers, analytic tests'],
    ['fp8', 'FP8 prefill'],
    ['moe', 'MoE card sum'],
    ['nvfp4', 'NVFP4 decode'],
  ]) {
    await families.getByText(family).click();
    await expect(app.page).toHaveTitle(new RegExp(title), { timeout: 120_000 });
    await app.expectVerdict('pass');
  }
  await expect(app.detail).toContainText('Stage "P3" is skipped');

  await app.command('Examples');
  const headings = app.page.locator('.gallery').getByRole('heading');
  await expect(headings).toHaveText(['ple', 'controllers', 'fp8', 'moe', 'nvfp4']);
});

test('arms, rivals and refusals each have their page', async ({ launch }) => {
  const app = await launch({ files: [shipped('moe/card-sum')], size: [1440, 900] });
  const { page } = app;
  const choice = (name: string) => page.getByRole('radio', { name });
  await app.expectVerdict('pass');
  await expect(app.summary).toContainText('5 rivals caught, 10 refusals upheld');
  await expect(app.detail).toContainText(/matches the reference "(fused|separate) multiply/);

  await test.step('an arm shows its own rows, and the selection keeps to its row', async () => {
    await expect(page.getByRole('radiogroup', { name: 'Arm' }).getByRole('radio')).toHaveCount(20);
    await app.row('no fault').click();
    await expect(app.detail).toContainText('No bit changed in 4 elements.');
    await page.keyboard.press('ControlOrMeta+F6');
    await expect(app.detail.getByRole('heading')).toHaveText('SLOTS=6 host › sum › no fault');
    await expect(app.row('as plain sum')).toHaveCount(0);
  });

  await test.step('a rival names its catcher, its edit and the first bits that differ', async () => {
    await choice('Rivals 5').click();
    const rivals = page.getByRole('grid', { name: 'Rivals' });
    await expect(rivals.getByRole('row', { name: /^boundary/ })).toContainText(
      /caught.*boundary › sum › token 1 is NaN/,
    );
    await rivals.getByRole('row', { name: /^order-desc/ }).click();
    await expect(app.detail).toContainText(/got 0x[\da-f]{8} \(.+\), expected 0x[\da-f]{8}/);
    await expect(app.detail.locator('ins')).toHaveText('for (var j = SLOTS - 1u; j < SLOTS; j--)');
    await expect(app.detail.getByRole('grid', { name: 'Worst elements' })).toBeVisible();
    await app.detail.getByRole('button', { name: /as plain sum/ }).click();
    await expect(app.row('as plain sum')).toHaveAttribute('aria-selected', 'true');
  });

  await test.step('a refusal shows its words', async () => {
    await choice('Refusals 10').click();
    await expect(app.detail).toContainText(
      'Refused before launch: the card sum is built for 6, 8, 9 and 10 slots, not 5.',
    );
  });

  await test.step('a param picks one value of several', async () => {
    const slots = page.getByRole('textbox', { name: 'SLOTS' });
    await expect(slots).toHaveValue('6, 8, 9, 10');
    await slots.fill('9');
    await slots.press('Enter');
    await expect(page.getByRole('radiogroup', { name: 'Arm' }).getByRole('radio')).toHaveCount(5);
  });

  await test.step('without its boundary input, the fixture cannot see that rival', async () => {
    await app.openFile('card-sum.case.yaml');
    await app.edit('BOUNDARY ? CARDS :', 'BOUNDARY ? CARDS + 1 :');
    await app.expectVerdict('fail');
    await expect(app.summary).toContainText('rival › boundary');
    await expect(app.detail).toContainText('This fixture cannot see that');
    await expect(page.getByRole('row', { name: /^boundary/ })).toContainText('not caught');
  });
});

test('a rival opens beside its kernel, on the row that catches it', async ({ launch }) => {
  const app = await launch({ files: [shipped('moe/card-sum')] });
  await app.expectVerdict('pass');
  await app.page.getByRole('radio', { name: 'Rivals' }).click();
  await app.page.getByRole('row', { name: /^boundary/ }).click();
  await app.detail.getByRole('button', { name: 'Open Rival Side by Side' }).click();
  await expect(app.tab('card-sum.wgsl A | B')).toBeVisible();
  await expect(app.page.getByText('place <= args.cards').first()).toBeVisible();
  await expect(app.row('token 1 is NaN')).toContainText('fail');
  await app.expectVerdict('fail');
  await expect(app.summary).toContainText('A passes. B: First at');
});

test('a fault turns to the arm that fails, and a guard names the store', async ({ launch }) => {
  const app = await launch({ files: [shipped('moe/handoff')] });
  await app.expectVerdict('pass');
  await app.openFile('handoff.wgsl');
  await app.edit('sel[d] = HOST;', 'sel[d] = id;');
  await app.expectVerdict('fail');
  await expect(app.page.getByRole('radio', { checked: true })).toHaveText(/SLOTS=6 past ids/);
  await expect(app.detail).toContainText('got 0x00000180 (384), expected 0xffffffff');

  await app.edit('sel[d] = id;', 'sel[d] = HOST;');
  await app.edit('let d = invocation.x;', 'let d = invocation.x; if (d == 99u) { sel[d] = 0u; }');
  await expect(app.detail.getByRole('heading')).toContainText('guard');
  await expect(app.detail).toContainText(/handoff\.wgsl:\d+: .*99/);
});
