import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type App } from './app';
import { CASE, npy, ramp, writeProject } from './project';

const dropButtons = (app: App) => app.summary.getByRole('button', { name: /^Drop / });

async function setParam({ page }: App, name: string, text: string) {
  await page.getByRole('textbox', { name, exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

test("a param that is typed back to the case's value follows the case again", async ({
  launch,
  scratch,
}, info) => {
  const files = writeProject(scratch);
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  // 256 values need four groups of 64.
  await setParam(app, 'GROUPS', '3');
  await app.expectVerdict('fail');
  await setParam(app, 'GROUPS', '4');
  await app.expectVerdict('pass');
  await app.openFile('scale.case.yaml');
  await app.edit('GROUPS: 4', 'GROUPS: 2');
  await app.expectVerdict('fail');
  await expect(dropButtons(app)).toHaveCount(0);
  await expect(app.summary).toContainText('unsaved');
  await app.page.screenshot({ path: info.outputPath('unsaved.png') });
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(app.summary).not.toContainText('unsaved');

  await setParam(app, 'GROUPS', '4');
  await app.expectVerdict('pass');
  await expect(dropButtons(app)).toHaveText(['GROUPS = 4']);
  await dropButtons(app).click();
  await app.expectVerdict('fail');
});

test('stored overrides open, and the verdict line names and drops each', async ({
  launch,
  scratch,
}, info) => {
  const files = writeProject(scratch, {
    'scale.case.yaml': CASE.replace('GROUPS: 4', 'GROUPS: 2, ROWS: 4'),
    'other.npy': npy(ramp(256), [4, 64]),
  });
  const workspace = {
    'run.case': files['scale.case.yaml'],
    'run.variant': { params: { GROUPS: 4, ROWS: 4 }, tensors: { x: files['other.npy'] } },
    'run.adapter': { name: 'swiftshader', native: true },
    'run.timeoutSeconds': 120,
  };
  mkdirSync(join(scratch, '.settings'));
  writeFileSync(
    join(scratch, '.settings/settings.json'),
    JSON.stringify({ version: 1, workspace }),
  );
  const app = await launch();
  await app.expectVerdict('pass');
  const ofMachine = ['swiftshader, native', 'timeout 120 s'];
  await expect(dropButtons(app)).toHaveText(['GROUPS = 4', 'x from other.npy', ...ofMachine]);
  await app.page.screenshot({ path: info.outputPath('overrides.png') });

  await app.summary.getByRole('button', { name: 'Drop GROUPS = 4' }).click();
  await app.expectVerdict('fail');
  await app.command("Reset to the Case's Own");
  await expect(dropButtons(app)).toHaveText(ofMachine);
  for (const text of ofMachine) await app.summary.getByRole('button', { name: text }).click();
  await expect(dropButtons(app)).toHaveCount(0);
  await app.expectVerdict('fail');
});

test('a value is an override as long as any arm would have another', async ({
  launch,
  scratch,
}) => {
  const params = 'each: { ROWS: [4, 5] }\nparams: { GROUPS: ROWS, WIDTH: 8 * 8 }';
  const files = writeProject(scratch, {
    'scale.case.yaml': CASE.replace('params: { GROUPS: 4 }', params),
  });
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  for (const [name, text, left] of [
    ['GROUPS', '4.0', ['GROUPS = 4']],
    ['WIDTH', '64.0', ['GROUPS = 4']],
    ['ROWS', '4', ['ROWS = 4']],
  ] as const) {
    await setParam(app, name, text);
    await expect(dropButtons(app)).toHaveText([...left]);
    await app.expectVerdict('pass');
  }
});
