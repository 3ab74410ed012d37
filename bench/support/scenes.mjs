// What the window's benchmarks share: the built app on a display of its own, and large inputs.
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import startVirtualDisplay from '../../scripts/virtual-display.js';
import { chosenScenes, freezeRow, takeFreezes, watchFreezes } from './timing.mjs';

export const SIDE = 8192;

const jiti = createJiti(import.meta.url);
export const { App, GATE, ROOT } = await jiti.import('../../test/window/app.ts');
export const builders = await jiti.import('../../test/formats/builders.ts');

const scratch = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
export const inScratch = (...names) => join(scratch, ...names);

export const times = [];
export const freezes = [];

/** A 256 MiB file, whose every value has been through `change`. */
export function writeSquare(name, change = (value) => value) {
  const values = Float32Array.from({ length: 2 * SIDE }, (_, at) => change(Math.sin(at), at));
  const path = inScratch(name);
  writeFileSync(path, builders.npyFile('<f4', [SIDE, SIDE], new Float32Array()));
  for (let row = 0; row < SIDE; row++) appendFileSync(path, values.subarray(row, row + SIDE));
  return path;
}

/** Tensors of four values each, as `valueAt` gives them. */
export function writeMany(name, count, valueAt) {
  const header = Array.from({ length: count }, (_, at) => [
    `model.layers.${Math.floor(at / 1000)}.experts.${at % 1000}.weight`,
    { dtype: 'F32', shape: [2, 2], data_offsets: [16 * at, 16 * at + 16] },
  ]);
  const values = Float32Array.from({ length: 4 * count }, (_, at) => valueAt(at));
  const file = builders.safetensorsFile(Object.fromEntries(header), Buffer.from(values.buffer));
  writeFileSync(inScratch(name), file);
  return inScratch(name);
}

/** The app, once it shows its example's table and editor. */
export async function launch(settings, whileLoading) {
  const app = await App.launch(inScratch(settings));
  await watchFreezes(app);
  await whileLoading?.(app);
  await app.expectVerdict('pass');
  await app.page.locator('.view-line').first().waitFor();
  return app;
}

/** Makes a scene that runs in the app, and whose longest freeze is reported. */
export const inApp = (label, play) => async (sharedApp) => {
  const app = await sharedApp();
  await takeFreezes(app);
  await play(app);
  freezes.push(freezeRow(label, [await takeFreezes(app)]));
  await app.page.keyboard.press('ControlOrMeta+W');
};

export async function pressDown(page) {
  for (let press = 0; press < 20; press++) await page.keyboard.press('ArrowDown', { delay: 50 });
}

export async function playScenes(scenes) {
  const stopDisplay = await startVirtualDisplay();
  let launching;
  try {
    for (const [, play] of chosenScenes(scenes)) await play(() => (launching ??= launch('shared')));
    console.table(times);
    console.table(freezes);
  } finally {
    await (await launching)?.electron.close();
    stopDisplay();
  }
}
