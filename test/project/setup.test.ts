import { existsSync, readdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildIsCurrent } from '../../scripts/setup/build.js';
import { installPackages, packagesAreCurrent } from '../../scripts/setup/packages.js';
import { SystemPackages } from '../../scripts/setup/system-packages.js';
import { folderWith } from './scratch';

describe('npm packages', () => {
  const lock = (packages) => JSON.stringify({ packages });
  const [one, two] = [{ version: '1.0.0' }, { version: '2.0.0' }];
  const wanted = lock({ '': one, a: one, native: { ...one, optional: true } });

  test.each([
    ['all are installed', { a: one, native: one }, true],
    ["another platform's is left out", { a: one }, true],
    ['one is missing', { native: one }, false],
    ['one has another version', { a: two }, false],
    ['an optional one has another version', { a: one, native: two }, false],
  ])('when %s', (_, installed, isCurrent) => {
    const root = folderWith({
      'package-lock.json': wanted,
      'node_modules/.package-lock.json': lock(installed),
    });
    expect(packagesAreCurrent(root)).toBe(isCurrent);
  });

  test('are never installed through a link', () => {
    const root = folderWith({ 'package-lock.json': wanted, 'elsewhere/a/index.js': '' });
    symlinkSync(join(root, 'elsewhere'), join(root, 'node_modules'), 'junction');
    expect(() => installPackages(root)).toThrow('is a link');
    expect(existsSync(join(root, 'elsewhere/a/index.js'))).toBe(true);
  });
});

describe('the build', () => {
  const FILES = ['src/core/a.ts', 'package.json', 'README.md'];
  const BUILT = ['out/main/cli.js', 'out/preload/index.cjs', 'out/renderer/index.html'];
  const date = (root, path, seconds) => utimesSync(join(root, path), seconds, seconds);

  test.each([
    ['nothing changed', () => undefined, true],
    ['a page of the manual changed', (root) => date(root, 'README.md', 3000), true],
    ['a source changed', (root) => date(root, 'src/core/a.ts', 3000), false],
    ['the manifest changed', (root) => date(root, 'package.json', 3000), false],
    ['a source was removed', (root) => rmSync(join(root, 'src/core/a.ts')), false],
    ['the window was left out', (root) => date(root, BUILT[2], 500), false],
    ['it stopped half way', (root) => rmSync(join(root, BUILT[2])), false],
  ])('when %s', (_, change, isCurrent) => {
    const root = folderWith(Object.fromEntries([...FILES, ...BUILT].map((path) => [path, ''])));
    for (const path of readdirSync(root, { recursive: true })) {
      date(root, path, path.startsWith('out') ? 2000 : 1000);
    }
    change(root);
    expect(buildIsCurrent(root)).toBe(isCurrent);
  });
});

test('a user who is not root gets one command for all system packages', () => {
  const system = new SystemPackages({ isRoot: false, hasApt: true });
  expect(system.command).toBeUndefined();
  system.install('xvfb', 'new | old');
  system.install('xvfb', 'libvulkan1');
  expect(system.command).toMatch(/sudo apt-get satisfy .* 'xvfb, new \| old, libvulkan1'$/);
});
