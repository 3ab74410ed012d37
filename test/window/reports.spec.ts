import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { _electron } from '@playwright/test';
import { electronArguments, electronBinary } from '../../src/main/runtime';
import { startBox } from '../remote/ssh-box';
import { expect, ROOT, test } from './app';
import { CASE, KERNEL, npy, ramp, writeFiles, writeProject } from './project';

const HOSTILE = '</title></style><img src=x onerror="document.title=1">&amp;]]>\u0007';

/** Chromium with scripts and requests allowed, so that the report alone must keep them out. */
async function inBrowser(scratch, file) {
  const { 'browser.cjs': main } = writeFiles(scratch, {
    'browser.cjs': `const { app, BrowserWindow } = require('electron');
      app.setPath('userData', ${JSON.stringify(join(scratch, '.browser'))});
      app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 900 }).loadURL('about:blank'));`,
  });
  const binary = electronBinary();
  const browser = await _electron.launch({
    executablePath: binary,
    args: [...electronArguments(binary), main],
  });
  const page = await browser.firstWindow();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(`file://${file}`);
  return { browser, page, requests };
}

test('the HTML and JUnit reports show a failure, and a hostile name stays text', async ({
  scratch,
}) => {
  const files = writeProject(scratch, {
    'scale.case.yaml': CASE.replace('y: { ref', `${JSON.stringify(HOSTILE)}: { tensor: y, ref`),
    'scale.wgsl': KERNEL.replace('id.x >= arrayLength(&y)', 'id.x >= 250'),
  });
  const [html, xml] = ['report.html', 'report.xml'].map((name) => join(scratch, name));
  const words = ['run', files['scale.case.yaml'], '--html', html, '--junit', xml];
  expect(spawnSync(process.execPath, [join(ROOT, 'out/main/cli.js'), ...words]).status).toBe(1);

  const { browser, page, requests } = await inBrowser(scratch, html);
  const shown = HOSTILE.replace('\u0007', '\\u0007');
  await expect(page).toHaveTitle('Kernelscope: fail');
  await expect(page.getByRole('cell', { name: shown })).toBeVisible();
  await expect(page.getByRole('listitem').first()).toContainText('unwritten');
  const unwritten = await page.locator('path.state-5').evaluate((path) => {
    const { x, y, width, height } = path.getBBox();
    return [x, y, width, height];
  });
  expect(unwritten).toEqual([58, 3, 6, 1]);
  await expect(page.locator('img, script')).toHaveCount(0);
  expect(requests).toHaveLength(1);

  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8'));
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    expect((await page.evaluate(() => axe.run())).violations).toEqual([]);
  }

  const failed = await page.evaluate(
    (text) => {
      const report = new DOMParser().parseFromString(text, 'application/xml');
      return [...report.querySelectorAll('failure, parsererror')].map((failure) =>
        failure.parentElement.getAttribute('name'),
      );
    },
    readFileSync(xml, 'utf8'),
  );
  expect(failed).toEqual([`${shown} of stage scale`, 'verdict']);
  await browser.close();
});

test('the window copies and exports, and asks first about a file from elsewhere', async ({
  launch,
  scratch,
}) => {
  writeFiles(scratch, { 'private.npy': npy(ramp(256), [4, 64]) });
  const files = writeProject(join(scratch, 'case'), {
    'scale.case.yaml': CASE.replace('x.npy', '../private.npy'),
  });
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  const clipboard = () => app.electron.evaluate(({ clipboard }) => clipboard.readText());
  const allow = async () => {
    await expect(app.dialog).toContainText('private.npy');
    await app.dialog.getByRole('button', { name: 'Include Them' }).click();
  };

  await app.command('Copy Table as CSV');
  await allow();
  await expect.poll(clipboard).toContain('"scale","y","pass"');
  await app.command('Copy Table as Markdown');
  await allow();
  await expect.poll(clipboard).toContain('| scale | y | pass |');

  const save = join(scratch, 'report.html');
  await app.answerDialogs({ save });
  await app.command('Export HTML Report');
  await allow();
  await expect(() => expect(readFileSync(save, 'utf8')).toContain('Kernelscope: pass')).toPass();
});

test('the window runs on another machine, and a dropped link loses no edit', async ({
  launch,
  scratch,
}) => {
  const box = await startBox();
  try {
    const app = await launch({ files: [writeProject(scratch)['scale.case.yaml']], env: box.env });
    await app.expectVerdict('pass');
    await app.answerDialogs({ confirm: true });
    await app.command('Choose Adapter');
    await app.pick('Another machine');
    await expect(app.dialog).toContainText('Run on another machine');
    await app.pick('box');
    await expect(app.page.getByRole('contentinfo')).toContainText('on box');
    await expect(app.summary.getByRole('button', { name: 'Drop on box' })).toBeVisible();
    expect(await app.questions()).toEqual([expect.stringContaining('Run on box?')]);

    await app.openFile('scale.wgsl');
    await app.edit('+ 1.0', '+ 2.0');
    await app.expectVerdict('fail');
    expect(box.mirrors().length).toBeGreaterThan(0);
    await app.settle();

    box.uninstall();
    box.cut();
    await app.edit('+ 2.0', '+ 0.5 + 0.5');
    await app.expectVerdict('error');
    await expect(app.page.locator('main')).toContainText('The link to box ended');
    await expect(app.editor).toContainText('+ 0.5 + 0.5');
    box.install();
    await app.page.keyboard.press('F5');
    await app.expectVerdict('pass');
    await app.electron.close();
  } finally {
    await box.stop();
  }
});
