import { spawnSync } from 'node:child_process';
import { homedir, machine } from 'node:os';
import { join, resolve } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import {
  driverEnvironment,
  electronArguments,
  electronBinary,
  missingAdapterAdvice,
  softwareDrivers,
} from '../../src/main/runtime';
import { thisHost } from '../../src/main/runtime/locations';
import { folderWith } from './scratch';

afterEach(() => vi.unstubAllEnvs());

function hostWith(paths, traits = {}) {
  const root = folderWith(Object.fromEntries(paths.map((path) => [path, ''])));
  return {
    platform: 'linux',
    systemRoot: root,
    fallbackRuntime: join(root, 'cache'),
    electronPackage: join(root, 'npm'),
    isRoot: false,
    ...traits,
  };
}

test('drivers are listed best first, without those of another processor', () => {
  const drivers = [
    ['lavapipe', `cache/lavapipe/share/vulkan/icd.d/lvp_icd.${machine()}.json`],
    ['lavapipe', 'usr/share/vulkan/icd.d/lvp_icd.json'],
    ['swiftshader', 'npm/dist/vk_swiftshader_icd.json'],
    ['swiftshader', 'cache/electron/vk_swiftshader_icd.json'],
    ['swiftshader', 'usr/lib/chromium/vk_swiftshader_icd.json'],
  ];
  const paths = drivers.map(([, path]) => path);
  const host = hostWith([...paths, 'usr/share/vulkan/icd.d/lvp_icd.i686.json']);
  expect(softwareDrivers(host)).toEqual(
    drivers.map(([id, path]) => ({ id, icd: join(host.systemRoot, path) })),
  );
});

test.each([
  ['linux', 'electron', '.'],
  ['win32', 'electron.exe', '.'],
  [
    'darwin',
    'Electron.app/Contents/MacOS/Electron',
    'Electron.app/Contents/Frameworks/Electron Framework.framework/Libraries',
  ],
])("npm's Electron and its SwiftShader are found on %s", (platform, executable, libraries) => {
  const files = [`npm/dist/${executable}`, `npm/dist/${libraries}/vk_swiftshader_icd.json`];
  const host = hostWith([...files, 'cache/electron/electron'], { platform });
  const [binary, icd] = files.map((path) => join(host.systemRoot, path));
  expect(electronBinary(host)).toBe(binary);
  expect(electronArguments(binary, host)).toEqual([]);
  expect(softwareDrivers(host)).toEqual([{ id: 'swiftshader', icd }]);
});

test.each([
  [false, ['--disable-gpu']],
  [true, ['--no-sandbox', '--disable-gpu']],
])('the fallback stands in, and only root loses the sandbox (root: %s)', (isRoot, switches) => {
  const host = hostWith(['npm/package.json', 'cache/electron/electron'], { isRoot });
  expect(electronArguments(electronBinary(host), host)).toEqual(switches);
});

test('a bare machine has neither', () => {
  const host = hostWith([], { electronPackage: undefined });
  expect([electronBinary(host), softwareDrivers(host)]).toEqual([undefined, []]);
});

test.each([
  [resolve('/elsewhere'), resolve('/elsewhere')],
  ['', join(homedir(), '.cache')],
  ['relative', join(homedir(), '.cache')],
])('XDG_CACHE_HOME="%s" puts the fallback under %s', (value, cache) => {
  vi.stubEnv('XDG_CACHE_HOME', value);
  expect(thisHost().fallbackRuntime).toBe(join(cache, 'kernelscope', 'runtime'));
});

test("SwiftShader's Vulkan loader serves any driver, after the user's own folders", () => {
  vi.stubEnv('LD_LIBRARY_PATH', 'mine');
  const host = hostWith(['npm/dist/libvulkan.so.1']);
  const { LD_LIBRARY_PATH } = driverEnvironment({ id: 'lavapipe', icd: 'a.json' }, host);
  expect(LD_LIBRARY_PATH).toMatch(/^mine.*dist$/);
});

test.each([
  ['linux', 'apt-get install'],
  ['win32', 'Direct3D 12'],
  ['darwin', 'Metal'],
])('the advice on %s names %s', (platform, words) => {
  expect(missingAdapterAdvice(platform)).toContain(words);
});

test.each([
  ['lavapipe', /llvmpipe/i],
  ['swiftshader', /swiftshader/i],
])('Dawn accepts a %s of this machine', (id, name) => {
  const adapters = softwareDrivers()
    .filter((driver) => driver.id === id)
    .map((driver) => ({ ...process.env, ...driverEnvironment(driver) }))
    .map((env) => spawnSync(process.execPath, ['scripts/setup/probe-adapter.js'], { env }).stdout);
  expect(adapters.join(), 'Run "npm run setup -- --tests".').toMatch(name);
});
