import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { entryPath } from '../../src/main/engine/installation';
import { npyFile } from '../formats/builders';
import { folderWith } from '../project/scratch';
import { DOUBLE, doubling, writeCase } from '../run/cases';

const ones = (count) => npyFile('<f4', [count], new Float32Array(count).fill(1));

/** Runs the command in a file system of its own, which holds `kept` and is then spoilt. */
function onDisk(spoil, words) {
  const script = `mount -t tmpfs -o size=64k none "$DISK" && cd "$DISK" && printf before > kept.npy &&
    { ${spoil}; } 2>/dev/null; "$@"; echo "$? $(ls) $(cat kept.npy)"`;
  const command = ['-rm', 'sh', '-c', script, 'sh', process.execPath, entryPath('cli'), ...words];
  return spawnSync('unshare', command, {
    env: { ...process.env, DISK: folderWith({}) },
    encoding: 'utf8',
  });
}

test.each([
  ['full', 'cat /dev/zero > filler', /disk is full/, 'filler\nkept.npy'],
  ['read-only', 'mount -o remount,ro "$DISK"', /read-only/, 'kept.npy'],
])('a disk that is %s gives an error, and keeps what it held', (_, spoil, message, listing) => {
  const dump = join(folderWith({ 'a.npy': ones(50_000) }), 'a.npy');
  for (const words of [
    ['convert', dump, 'kept.npy'],
    ['run', writeCase(doubling(), DOUBLE), '--html', 'kept.npy'],
  ]) {
    const { stdout, stderr } = onDisk(spoil, words);
    expect(stderr).toMatch(message);
    expect(stdout).toBe(`2 ${listing} before\n`);
  }
});

test('a disk with room for half of a report keeps no half', () => {
  const path = writeCase(doubling({ steps: 200 }), DOUBLE);
  const words = ['run', path, '--junit', 'kept.npy'];
  const { stdout, stderr } = onDisk('head -c 49152 /dev/zero > filler', words);
  expect(stderr).toMatch(/disk is full/);
  expect(stdout).toMatch(/^2 filler\nkept.npy <\?xml[^]*disk is full[^]*<\/testsuites>\n$/);
});

test('a named pipe gets one report, and stays a pipe', () => {
  const script = 'mkfifo pipe; "$@" --junit pipe >/dev/null & cat pipe; wait; test -p pipe';
  const command = [process.execPath, entryPath('cli'), 'run', writeCase(doubling(), DOUBLE)];
  const options = { cwd: folderWith({}), encoding: 'utf8', timeout: 20_000 };
  const { status, stdout } = spawnSync('sh', ['-c', script, 'sh', ...command], options);
  expect([status, stdout]).toEqual([0, expect.stringContaining('failures="0" errors="0"')]);
});

test('a dump that is rewritten while it is read never passes', async () => {
  const count = 1 << 23;
  const cwd = folderWith({ 'got.npy': ones(count), 'ref.npy': ones(count) });
  const size = ones(0).length + 4 * count;
  const file = openSync(join(cwd, 'got.npy'), 'r+');
  const put = (index, value) =>
    writeSync(file, Float32Array.of(value), 0, 4, size - 4 * (count - index));
  // At every moment one end is wrong, but a reader may meet each end while it is right.
  let [wrong, right] = [0, count - 1];
  put(wrong, 9);
  const writer = setInterval(() => {
    put(right, 9);
    put(wrong, 1);
    [wrong, right] = [right, wrong];
  }, 2);
  const exitCodes = [];
  for (let attempt = 0; attempt < 6; attempt++) {
    const child = spawn(process.execPath, [entryPath('cli'), 'diff', 'got.npy', 'ref.npy'], {
      cwd,
      stdio: 'ignore',
    });
    exitCodes.push((await once(child, 'exit'))[0]);
  }
  clearInterval(writer);
  closeSync(file);
  expect(exitCodes).not.toContain(0);
  expect(exitCodes).toContain(2);
});
