import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { thisHost } from '../../src/main/runtime/locations';
import { expect, ROOT, test } from './app';
import { descendants, writeFiles } from './project';

test.describe.configure({ timeout: 15 * 60_000 });

const CAPTURES = ['ple_in.bin', 'ple_out.bin'];
const NOBODY = { uid: 65534, gid: 65534 };
const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];

// Nothing of the run that started these tests may reach into the checkout.
const STRANGER = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_)|npm_config_local|INIT_CWD)/.test(name),
  ),
);

function call(cwd, command, words, env = {}) {
  const options = { cwd, env: { ...STRANGER, ...env }, encoding: 'utf8', maxBuffer: 1e8 };
  const { status, stdout, stderr } = spawnSync(command, words, options);
  return { status, stdout, output: stdout + stderr };
}

function succeed(...args) {
  const { status, stdout, output } = call(...args);
  expect(status, output).toBe(0);
  return stdout;
}

function emptyProject(scratch) {
  const folder = join(scratch, 'project');
  writeFiles(folder, { 'package.json': '{ "private": true, "type": "module" }' });
  for (const name of CAPTURES) cpSync(join(ROOT, 'fixtures/ple', name), join(folder, name));
  return folder;
}

/** Starts the window as a user does, and waits until a module of a case has run behind it. */
async function expectWindow(scratch, [command, ...words], cwd, env = {}, { user, whileOpen } = {}) {
  const settings = join(scratch, '.settings');
  const mark = join(scratch, 'ran');
  const folder = join(scratch, 'own case');
  const { 'own.case.yaml': path } = writeFiles(folder, {
    'k.wgsl': `@group(0) @binding(0) var<storage, read_write> y: f32;
      @compute @workgroup_size(1) fn main() { y = 42; }`,
    'm.ts': `import { writeFileSync } from 'node:fs';
      export default ({ y }) => (writeFileSync(${JSON.stringify(mark)}, String(y.data[0])), true);`,
    'own.case.yaml': `version: 1
tensors: { y: { shape: [1] } }
stages: [{ name: k, shader: k.wgsl, workgroups: [1], expect: { seen: { holds: { module: m.ts } } } }]`,
  });
  writeFiles(settings, {
    'settings.json': JSON.stringify({ version: 1, trustedFolders: [folder] }),
  });
  if (user) succeed(cwd, 'chown', ['-R', `${user.uid}:${user.gid}`, scratch]);
  const child = spawn(command, [...words, path], {
    ...user,
    cwd,
    env: { ...STRANGER, ...env, KERNELSCOPE_SETTINGS: settings },
    detached: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  try {
    await expect(() => expect(readFileSync(mark, 'utf8'), output).toBe('42')).toPass({
      timeout: 120_000,
    });
    expect(output).not.toContain('no display');
    expect(child.exitCode).toBeNull();
    whileOpen?.(child.pid);
  } finally {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    if (child.exitCode === null) await once(child, 'exit');
  }
}

/** Under a system call filter, and with process ids of its own, as only a page's process is. */
const isSandboxed = (pid) =>
  /^Seccomp:\s*2/m.test(readFileSync(`/proc/${pid}/status`, 'utf8')) &&
  /^NSpid:\s*\d+\s+\d+/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));

async function expectInstalled(scratch, project) {
  const npx = ['--no', '--', 'kernelscope'];
  expect(succeed(project, 'npx', [...npx, 'run', ...CAPTURES])).toContain('84 of 84');
  await expectWindow(scratch, ['npx', ...npx], project);
}

test('a tarball installs: command, window, typed library, and advice with no adapter', async ({
  scratch,
}) => {
  const packed = succeed(ROOT, 'npm', ['pack', '--loglevel=error', '--pack-destination', scratch]);
  const project = emptyProject(scratch);
  succeed(project, 'npm', [...INSTALL, join(scratch, packed.trim().split('\n').at(-1))]);
  await expectInstalled(scratch, project);

  const [, example] = /```ts\n(import [^]*?)```/.exec(
    readFileSync(join(ROOT, 'docs/library.md'), 'utf8'),
  );
  writeFileSync(join(project, 'kernel.test.ts'), example);
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(project, 'node_modules/vitest'));
  const tool = (path, ...words) =>
    call(project, process.execPath, [join(ROOT, 'node_modules', path), ...words]);
  expect(tool('vitest/vitest.mjs', 'run')).toMatchObject({ status: 0 });
  writeFileSync(
    join(project, 'typed.ts'),
    `import { compare, runCase, type ModuleFunction } from 'kernelscope';
    export const twice: ModuleFunction = ({ x }) => x.data.map((value) => 2 * value);
    export const verdict: 'pass' | 'fail' | 'error' = (await runCase('a')).verdict;
    // @ts-expect-error -- a limit is a number
    await compare('a', 'b', { atol: '1' });`,
  );
  const strict = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', 'typed.ts'];
  expect(tool('typescript/bin/tsc', ...strict)).toMatchObject({ status: 0 });

  // No cache, no download and no micromamba. A machine with drivers of its own still passes.
  const bare = {
    XDG_CACHE_HOME: join(scratch, 'cache'),
    ELECTRON_MIRROR: 'file:///none/',
    PATH: scratch,
  };
  const cli = join(project, 'node_modules/kernelscope/out/main/cli.js');
  const command = (...words) => call(project, process.execPath, [cli, ...words], bare);
  const installed = 'node_modules/kernelscope/fixtures/ple/ple_out.bin';
  expect(command('diff', '--raw', 'u8', 'ple_out.bin', installed).status).toBe(0);
  const hasAdapter = command('doctor').status === 0;
  expect(command('run', ...CAPTURES)).toMatchObject(
    hasAdapter
      ? { status: 0 }
      : { status: 2, output: expect.stringMatching(/apt-get install libvulkan1/) },
  );
  // Where Electron can be fetched, one command still does it all.
  const { PATH: _, ...fetching } = bare;
  expect(succeed(project, process.execPath, [cli, 'run', ...CAPTURES], fetching)).toContain(
    '84 of 84',
  );
});

test('a git URL installs: command and window', async ({ scratch }) => {
  const repository = join(scratch, 'repository');
  const tracked = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  const deleted = execFileSync('git', ['ls-files', '-zd'], { cwd: ROOT, encoding: 'utf8' }).split(
    '\0',
  );
  for (const path of tracked.split('\0').filter((path) => !deleted.includes(path))) {
    mkdirSync(dirname(join(repository, path)), { recursive: true });
    cpSync(join(ROOT, path), join(repository, path));
  }
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  for (const words of [
    ['init', '-q'],
    ['add', '.'],
    [...author, 'commit', '-qm', 'Snapshot'],
  ])
    succeed(repository, 'git', words);
  const project = emptyProject(scratch);
  succeed(project, 'npm', [...INSTALL, `git+${pathToFileURL(repository)}`]);
  await expectInstalled(scratch, project);
});

test('the Linux package runs with no Node, no cache and no checkout', async ({ scratch }) => {
  const flags = ['--output', join(scratch, 'dist'), '--compression', 'none'];
  const deb = succeed(ROOT, process.execPath, ['scripts/package/index.js', ...flags])
    .trim()
    .split('\n')
    .at(-1);
  const system = join(scratch, 'system');
  succeed(scratch, 'dpkg-deb', ['--extract', deb, system]);
  const read = (path) => readFileSync(join(system, 'usr/share', path), 'latin1');
  expect(read('applications/kernelscope.desktop')).toMatch(/^MimeType=.*application\/x-npy;/m);
  expect(read('mime/packages/kernelscope.xml')).toContain('*.case.yaml');
  expect(read('icons/hicolor/512x512/apps/kernelscope.png')).toMatch(/^.PNG/);

  const tools = join(scratch, 'tools');
  mkdirSync(tools);
  for (const tool of ['dirname', 'readlink']) symlinkSync(`/usr/bin/${tool}`, join(tools, tool));
  const bare = { PATH: tools, XDG_CACHE_HOME: join(scratch, 'cache') };
  const project = emptyProject(scratch);
  const launcher = join(system, 'usr/bin/kernelscope');
  expect(succeed(project, launcher, ['run', ...CAPTURES], bare)).toContain('84 of 84');
  await expectWindow(join(scratch, 'a'), [launcher], project, bare);
  const app = join(system, 'opt/kernelscope/kernelscope-desktop');
  // Chromium's sandbox does not start for root.
  chmodSync(scratch, 0o755);
  const home = join(scratch, 'b');
  await expectWindow(
    home,
    [app],
    project,
    { ...bare, HOME: home },
    {
      user: thisHost().isRoot ? NOBODY : undefined,
      whileOpen: (pid) => expect(descendants(pid).filter(isSandboxed)).not.toEqual([]),
    },
  );
});
