import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test, type App } from './app';
import { CASE, KERNEL, npy, ramp, writeFiles, writeProject } from './project';

const call = (app: App, channel: 'desktop' | 'engine', method: string, ...args: unknown[]) =>
  app.page.evaluate(
    ([to, name, rest]) => window.kernelscope[to](name, rest),
    [channel, method, args],
  );

test('the page is sandboxed, runs no foreign script and reaches no server', async ({
  launch,
  scratch,
}) => {
  const requests: string[] = [];
  const server = createServer((request, response) =>
    response.end(String(requests.push(request.url))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const files = writeProject(scratch);
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  expect(app.errors).toEqual([]);

  const preferences = await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    webviewTag: false,
  });

  const seen = await app.page.evaluate(
    async ([url, file]) => {
      const loads = (address: string) =>
        fetch(address, { mode: 'no-cors' }).then(
          () => true,
          () => false,
        );
      const script = Object.assign(document.createElement('script'), { text: 'window.ran = true' });
      document.body.append(script, Object.assign(new Image(), { src: url }));
      return {
        node: ['require', 'process', 'Buffer', 'ipcRenderer'].filter((name) => name in window),
        bridge: Object.keys(window.kernelscope).sort(),
        inlineScript: 'ran' in window,
        fetches: [await loads(url), await loads(`file://${file}`)],
        popup: window.open(url),
        notifications: await Notification.requestPermission(),
      };
    },
    [url, files['scale.wgsl']],
  );
  expect(seen).toEqual({
    node: [],
    bridge: ['desktop', 'dropped', 'engine', 'listen'],
    inlineScript: false,
    fetches: [false, false],
    popup: null,
    notifications: 'denied',
  });

  // The session refuses by itself, without the page's content policy.
  const answers = await app.electron.evaluate(
    ({ net }, addresses) =>
      Promise.all(
        addresses.map((address) =>
          net.fetch(address).then(
            ({ ok }) => ok,
            () => false,
          ),
        ),
      ),
    [url, 'app://kernelscope/..%2f..%2fpackage.json', 'app://kernelscope/index.html'],
  );
  expect(answers).toEqual([false, false, true]);

  await app.page.evaluate((address) => void (location.href = address), url);
  await app.page.waitForTimeout(300);
  expect(await app.page.evaluate(() => location.origin)).toBe('app://kernelscope');
  expect(requests).toEqual([]);
  server.close();
  app.errors.length = 0; // Chromium logs each refusal.
});

test('nothing is written outside the opened folder unasked', async ({ launch, scratch }) => {
  const folder = join(scratch, 'report');
  const outside = writeFiles(scratch, {
    'private/notes.wgsl': KERNEL,
    'report-old/a.wgsl': 'mine',
  });
  const files = writeProject(folder, {
    'scale.case.yaml': CASE.replace('scale.wgsl', '../private/notes.wgsl\n    include: [.]'),
  });
  symlinkSync(outside['private/notes.wgsl'], join(folder, 'link.wgsl'));
  symlinkSync(join(scratch, 'private'), join(folder, 'linked'), 'junction');
  mkdirSync(join(folder, '.github'));
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.answerDialogs({ confirm: false });
  await app.expectVerdict('pass');

  await test.step('the page cannot make up a drop', async () => {
    const made = await app.page.evaluate(
      (name) => window.kernelscope.dropped([new File([], name)]),
      outside['private/notes.wgsl'],
    );
    expect(made).toEqual([]);
  });

  await test.step('each of these writes is put to the user, who says no', async () => {
    const refused = [
      outside['private/notes.wgsl'],
      outside['report-old/a.wgsl'],
      `${folder}/../new.wgsl`,
      join(folder, 'link.wgsl'),
      join(folder, 'linked/new.wgsl'),
      join(folder, 'run.sh'),
      join(folder, 'reference.ts'),
      join(folder, '.github/build.yaml'),
      join(scratch, '.settings/settings.json'),
    ];
    const contentOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : null);
    for (const path of refused) {
      const base = contentOf(path);
      expect(await call(app, 'desktop', 'saveText', { path, text: 'written', base }), path).toEqual(
        { value: 'declined' },
      );
      expect(contentOf(path)).not.toBe('written');
    }
    expect(await app.questions()).toHaveLength(refused.length);
    const own = { path: join(folder, 'new.wgsl'), text: 'written', base: null };
    expect(await call(app, 'desktop', 'saveText', own)).toEqual({ value: 'saved' });
  });

  await test.step('only named methods can be called', async () => {
    for (const method of ['constructor', '__proto__', '$close', 'nothing'])
      for (const channel of ['desktop', 'engine'] as const)
        expect(await call(app, channel, method)).toHaveProperty('findings');
  });

  await test.step("a case's kernel outside its folder is saved once the user has seen the path", async () => {
    await app.edit('+ 1.0', '+ 2.0');
    await app.answerDialogs({ confirm: true });
    await app.page.keyboard.press('ControlOrMeta+S');
    await expect.poll(() => readFileSync(outside['private/notes.wgsl'], 'utf8')).toContain('+ 2.0');
    expect((await app.questions()).at(-1)).toContain(outside['private/notes.wgsl']);
  });
});

test("a case's module runs only after trust, which is asked once per folder", async ({
  launch,
  scratch,
}) => {
  const marker = join(scratch, 'ran');
  const withModule = CASE.replace(
    'want.npy',
    '{ module: reference.ts#scaled, inputs: [x], shape: [4, 64] }',
  );
  const contents = {
    'scale.case.yaml': withModule,
    'other.case.yaml': withModule.replace('Scale and shift', 'Another'),
    'reference.ts': `import { writeFileSync } from 'node:fs';
      writeFileSync(${JSON.stringify(marker)}, '');
      export const scaled = () => Float32Array.from({ length: 256 }, (_, i) => 2 * (i - 10.5) + 1);`,
  };
  const files = writeProject(join(scratch, 'report'), contents);
  let app = await launch();
  await app.answerDialogs({ confirm: false });
  await app.drop(files['scale.case.yaml']);
  await expect
    .poll(() => app.questions())
    .toEqual([expect.stringContaining(join(scratch, 'report'))]);
  await app.expectVerdict('error');

  const { value } = await call(app, 'engine', 'run', {
    case: files['scale.case.yaml'],
    trusted: true,
  });
  expect(value.needsTrust).toBe(true);
  expect(existsSync(marker)).toBe(false);

  await app.answerDialogs({ confirm: true });
  await app.detail.getByRole('button', { name: 'Trust This Folder' }).click();
  await app.expectVerdict('pass');
  expect(existsSync(marker)).toBe(true);
  await app.electron.close();

  app = await launch();
  await app.answerDialogs({ confirm: false });
  await app.drop(files['other.case.yaml']);
  await expect(app.page).toHaveTitle(/Another/);
  await app.expectVerdict('pass');
  expect(await app.questions()).toEqual([]);

  await app.drop(writeProject(join(scratch, 'report', 'inner'), contents)['scale.case.yaml']);
  await expect.poll(() => app.questions()).toHaveLength(1);
});

test('hostile names stay text', async ({ launch, scratch }) => {
  const name = '<img src=x onerror=alert(1)>';
  const hostile = CASE.replace('Scale and shift', JSON.stringify(name))
    .replace('name: scale', `name: ${JSON.stringify(`${name}\u202e[a](b)`)}`)
    .replace('y: { ref', `${JSON.stringify(name)}: { tensor: y, ref`)
    .replace('stages:', `steps: 2\nstepName: ${JSON.stringify(name)}\nstages:`);
  const files = writeProject(scratch, {
    'scale.case.yaml': hostile,
    'want.npy': npy(ramp(256), [4, 64]),
    'a/&lt;b&gt;{x}.npy': npy(ramp(64)),
    'b/&lt;b&gt;{x}.npy': npy(ramp(64, (x) => -x)),
  });
  const app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('fail');
  await expect(app.table).toContainText(`${name}\\u202e[a](b)`);
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText(name);
  await app.editor.locator('.glyph-fail').hover();
  await expect(app.page.locator('.monaco-hover:visible')).toContainText(name);
  await app.page.getByRole('img', { name: 'Error by stage' }).hover();
  await expect(app.page.locator('img, a[href]')).toHaveCount(0);

  await app.drop(join(scratch, 'a'), join(scratch, 'b'));
  await expect(app.table).toContainText('&lt;b&gt;{x}');
});
