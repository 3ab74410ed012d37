import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FileWatcher } from '../../src/main/desktop/file-watcher';
import { folderWith } from '../project/scratch';

/** Longer than a poll and a burst together, so that each change is told by itself. */
const QUIET_MS = 500;

/** Gives a function that makes a change, and waits until it is told. */
async function watching(path) {
  const changed = vi.fn();
  const watcher = new FileWatcher(changed);
  onTestFinished(() => watcher.close());
  await watcher.watch({ [path]: Infinity });
  return async (change) => {
    await sleep(QUIET_MS);
    changed.mockClear();
    change();
    await vi.waitFor(() => expect(changed).toHaveBeenCalledWith(path), 5000);
  };
}

test('a file is followed after its folder is made anew', async () => {
  const folder = join(folderWith({}), 'made');
  const file = join(folder, 'a.wgsl');
  function generate(text) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, text);
  }
  const sees = await watching(file);
  await sees(() => generate('1'));
  for (const remove of [
    () => renameSync(folder, `${folder}.old`),
    () => rmSync(folder, { recursive: true }),
  ]) {
    await sees(() => {
      remove();
      generate('2');
    });
    await sees(() => generate('3'));
  }
});

test.runIf(process.platform === 'linux')('a folder is followed into linked ones', async () => {
  const [root, other] = [folderWith({}), folderWith({})];
  mkdirSync(join(other, 'inner'));
  symlinkSync(other, join(root, 'linked'));
  symlinkSync(root, join(other, 'back'));
  const sees = await watching(root);
  await sees(() => writeFileSync(join(other, 'inner', 'x.txt'), '1'));
});
