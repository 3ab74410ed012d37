import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, ROOT, test } from './app';
import { descendants, writeProject } from './project';

const CLI = join(ROOT, 'out/main/cli.js');

const settingsIn = (scratch: string) => ({
  ...process.env,
  KERNELSCOPE_SETTINGS: join(scratch, '.settings'),
});
const kernelscope = (words: string[], env: object, cwd = ROOT) =>
  promisify(execFile)(process.execPath, [CLI, ...words], { env, cwd });

test('with no words it opens the window on the example, and ends with it', async ({ scratch }) => {
  const child = spawn(process.execPath, [CLI], { env: settingsIn(scratch), stdio: 'ignore' });
  const stored = join(scratch, '.settings/settings.json');
  try {
    // A kernel gets its tab once the first run has given its rows.
    await expect
      .poll(() => (existsSync(stored) ? readFileSync(stored, 'utf8') : ''))
      .toMatch(/\.wgsl/);
    const family = descendants(child.pid);
    child.kill();
    await once(child, 'exit');
    await expect.poll(() => descendants(0).filter((id) => family.includes(id))).toEqual([]);
  } finally {
    child.kill();
  }
});

test('a second start hands its files to the window that is open', async ({ launch, scratch }) => {
  writeProject(scratch);
  const app = await launch();
  await app.expectVerdict('pass');
  await kernelscope(['scale.case.yaml'], settingsIn(scratch), scratch);
  await expect(app.page).toHaveTitle(/Scale and shift/);
});

test('with no display the table is printed', async ({ scratch }) => {
  test.skip(process.platform !== 'linux', 'Only Linux can be without a display.');
  const env = {
    ...settingsIn(scratch),
    DISPLAY: '',
    WAYLAND_DISPLAY: '',
    NO_COLOR: '1',
    FORCE_COLOR: undefined,
  };
  const { stdout } = await kernelscope(['open'], env);
  expect(stdout.match(/^ *\d+ +gate .* pass$/gm)).toHaveLength(12);

  const files = writeProject(scratch);
  const compared = kernelscope([files['x.npy'], files['want.npy'], '--json'], env);
  const { code, stdout: json } = await compared.catch((error) => error);
  expect([code, JSON.parse(json).rows.length]).toEqual([1, 1]);
  await expect(kernelscope(['rnu'], env)).rejects.toMatchObject({ code: 2 });
});
