// Times the built window: launch to first table, an edit to its verdict on each software adapter,
// and the error map and the longest freeze on large dumps.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import startVirtualDisplay from '../scripts/virtual-display.js';
import { longestFreeze, summary } from './support/timing.mjs';

const LAUNCHES = 5;
const EDITS = 10;
const PATIENCE_MS = 60_000;
const SIDE = 8192;
const TENSORS = 3000;

const jiti = createJiti(import.meta.url);
const { App, GATE } = await jiti.import('../test/window/app.ts');
const { npy, ramp } = await jiti.import('../test/window/project.ts');
const stopDisplay = await startVirtualDisplay();
const scratch = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));

/** The page's own clock at the first frame that has this element, so that polling adds nothing. */
async function whenPresent(page, selector) {
  const seen = (wanted) => document.querySelector(wanted) && Date.now();
  return (await page.waitForFunction(seen, selector, { timeout: PATIENCE_MS })).jsonValue();
}

const whenShown = (page, verdict) =>
  whenPresent(page, `[aria-label="Verdict"] [data-verdict="${verdict}"]`);

async function timeLaunch(settings) {
  const started = Date.now();
  const app = await App.launch(settings);
  const elapsed = (await whenShown(app.page, 'pass')) - started;
  await app.electron.close();
  return elapsed;
}

/** Every edit is a text that the engine has not seen, so each is compiled and run. */
async function timeEdits(app, adapter) {
  await app.command('Choose Adapter');
  await app.pick(adapter);
  await app.expectVerdict('pass');
  await app.openFile(GATE.file);
  await app.page.evaluate(() =>
    addEventListener('paste', () => (window.editedAt = Date.now()), true),
  );
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await app.edit(GATE.right, `${edit + 2}.0 * ${GATE.wrong}`);
    const shownAt = await whenShown(app.page, 'fail');
    times.push(shownAt - (await app.page.evaluate(() => window.editedAt)));
    await app.command('Revert File');
    await app.expectVerdict('pass');
    await app.settle();
  }
  return times;
}

/** Two 256 MiB files that differ in one column. */
function writeLargePair() {
  const line = Float32Array.from({ length: SIDE }, (_, index) => Math.sin(index));
  return ['ref', 'got'].map((side) => {
    const path = join(scratch, `${side}.npy`);
    if (side === 'got') line[5000] += 1;
    writeFileSync(path, npy([], [SIDE, SIDE]));
    for (let row = 0; row < SIDE; row++) appendFileSync(path, line);
    return path;
  });
}

const writeFolders = () =>
  ['ref', 'got'].map((side, drift) => {
    mkdirSync(join(scratch, side));
    for (let layer = 0; layer < TENSORS; layer++) {
      const values = ramp(256, (x) => x * (1 + drift * layer * 1e-7));
      writeFileSync(join(scratch, side, `layers.${layer}.npy`), npy(values, [4, 64]));
    }
    return join(scratch, side);
  });

/** From an action to the frame in which the error map shows another view than before. */
async function timeMap(page, action) {
  const before = await page.evaluate(
    () => document.querySelector('.evidence [data-view]')?.dataset.view,
  );
  const started = Date.now();
  const changed = whenPresent(page, `.evidence [data-view]:not([data-view="${before}"])`);
  await action();
  return (await changed) - started;
}

async function timeDumps(app) {
  const { page } = app;
  const rows = [];
  const [large, folders] = [writeLargePair(), writeFolders()];
  const map = page.getByRole('application', { name: 'Error map' });
  const onLarge = await longestFreeze(app, `${SIDE} x ${SIDE}`, async () => {
    const shown = await timeMap(page, () => app.drop(...large));
    rows.push(summary(`drop to error map, ${SIDE} x ${SIDE}`, [shown]));
    await map.focus();
    const zooms = [];
    for (const key of '++++++++--------')
      zooms.push(await timeMap(page, () => page.keyboard.press(key)));
    rows.push(summary('zoom to redrawn map', zooms));
  });
  const onMany = await longestFreeze(app, `${TENSORS} tensors`, async () => {
    const shown = await timeMap(page, () => app.drop(...folders));
    rows.push(summary(`drop to error map, ${TENSORS} tensors`, [shown]));
    await app.table.focus();
    for (let press = 0; press < 20; press++) await page.keyboard.press('ArrowDown', { delay: 50 });
  });
  return [...rows, onLarge, onMany];
}

try {
  const [first, later] = [[], []];
  for (let launch = 0; launch < LAUNCHES; launch++) {
    first.push(await timeLaunch(join(scratch, String(launch))));
    later.push(await timeLaunch(join(scratch, String(launch))));
  }
  const rows = [
    summary('first launch to first table', first),
    summary('later launch to first table', later),
  ];
  const app = await App.launch(join(scratch, 'edits'));
  await app.expectVerdict('pass');
  await app.openFile(GATE.file);
  await app.settle();
  const onEdits = await longestFreeze(app, 'editing', async () => {
    for (const adapter of ['SwiftShader', 'llvmpipe'])
      rows.push(summary(`edit to verdict, ${adapter}`, await timeEdits(app, adapter)));
  });
  rows.push(...(await timeDumps(app)), onEdits);
  await app.electron.close();
  console.table(rows);
} finally {
  stopDisplay();
  rmSync(scratch, { recursive: true, force: true });
}
