import { startBox } from '../remote/ssh-box';
import { test as base, expect } from './app';
import { CASE, npy, ramp, writeProject } from './project';

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern for dependencies.
  async box({}, use) {
    const box = await startBox();
    await use(box);
    await box.stop();
  },
});

async function answer(app, title, text) {
  await expect(app.dialog).toContainText(title);
  await app.pick(text);
}

test('dumps that lie on another machine are inspected and compared there', async ({
  box,
  launch,
  scratch,
}) => {
  const values = new Float32Array(2048 * 2048).map((_, index) => index % 7);
  const ref = box.put('ref.npy', npy(values, [2048, 2048]));
  values[5 * 2048 + 9] = NaN;
  const got = box.put('got.npy', npy(values, [2048, 2048]));
  const x = box.put('x.npy', npy(ramp(256), [4, 64]));
  const files = writeProject(scratch, { 'scale.case.yaml': CASE.replace('x.npy', x) });
  const app = await launch({ files: [files['scale.case.yaml']], env: box.env });
  const index = app.page.getByRole('textbox', { name: 'Index' }).filter({ visible: true });
  await app.expectVerdict('error');
  await app.answerDialogs({ confirm: true });

  await app.command('Open a Dump on Another Machine');
  await answer(app, 'Open a dump on', 'box');
  await answer(app, 'The dump to open', got);
  await expect(app.tab('got.npy')).toBeVisible();
  await expect(index).toHaveValue('5, 9');
  await app.settle();
  expect(await app.questions()).toHaveLength(1);

  await app.command('Compare Dumps on Another Machine');
  await answer(app, 'Compare two dumps on', 'box');
  await answer(app, 'The dump to check', got);
  await answer(app, 'The reference', ref);
  await app.expectVerdict('fail');
  await expect(app.detail).toContainText('[5, 9]');
  await app.settle();
  expect(box.traffic.received).toBeLessThan(values.byteLength / 2);
  expect(box.traffic.sent).toBeLessThan(1 << 17);

  await app.command('Open a Dump on Another Machine');
  await answer(app, 'Open a dump on', 'box');
  await answer(app, 'The dump to open', box.put('out.bin', new Float32Array(12).fill(-1.5)));
  await expect(app.dialog).toContainText('-1.5');
  await app.dialog.getByRole('button', { name: 'Open', exact: true }).click();
  await expect(app.tab('out.bin')).toBeVisible();

  await app.openFile('scale.case.yaml');
  await app.command('Choose Adapter');
  await app.pick('Another machine');
  await answer(app, 'Run on another machine', 'box');
  await app.expectVerdict('pass');
  await app.page.getByRole('listbox', { name: 'Files' }).getByText('x.npy').click();
  await expect(app.page.getByRole('main')).toContainText('-10.5');
  await app.electron.close();
});
