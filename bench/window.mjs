// Times the built window, and finds its longest freeze: at launch, from an edit to its verdict, on
// large diffs and on long cases. Arguments pick scenes by the names at the end of this file.
import { mkdirSync, writeFileSync } from 'node:fs';
import { builders, freezes, GATE, inApp, inScratch, launch } from './support/scenes.mjs';
import { playScenes, pressDown, SIDE, times, writeMany, writeSquare } from './support/scenes.mjs';
import { freezeRow, summary, takeFreezes } from './support/timing.mjs';

const LAUNCHES = 3;
const EDITS = 10;
const PATIENCE_MS = 60_000;
const FILES = 3000;
const KERNEL = `@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) { y[id.x] = x[id.x] + 1; }`;

/** The page's own clock at the first frame that has this element, so that polling adds nothing. */
async function whenPresent(page, selector) {
  const seen = (wanted) => document.querySelector(wanted) && Date.now();
  return (await page.waitForFunction(seen, selector, { timeout: PATIENCE_MS })).jsonValue();
}

const whenShown = (page, verdict) =>
  whenPresent(page, `[aria-label="Verdict"] [data-verdict="${verdict}"]`);

async function timeLaunches() {
  const launches = { 'first launch': [], 'later launch': [] };
  for (let settings = 0; settings < LAUNCHES; settings++) {
    for (const done of Object.values(launches)) {
      const started = Date.now();
      let shownAt;
      const app = await launch(String(settings), async ({ page }) => {
        shownAt = await whenShown(page, 'pass');
      });
      done.push({ elapsed: shownAt - started, ...(await takeFreezes(app)) });
      await app.electron.close();
    }
  }
  for (const [what, done] of Object.entries(launches)) {
    const elapsed = done.map((each) => each.elapsed);
    times.push(summary(`${what} to first table`, elapsed));
    freezes.push(freezeRow(what, done));
  }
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
  const elapsed = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await app.edit(GATE.right, `${edit + 2}.0 * ${GATE.wrong}`);
    const shownAt = await whenShown(app.page, 'fail');
    elapsed.push(shownAt - (await app.page.evaluate(() => window.editedAt)));
    await app.command('Revert File');
    await app.expectVerdict('pass');
    await app.settle();
  }
  times.push(summary(`edit to verdict, ${adapter}`, elapsed));
}

const editScene = (adapter) => inApp(`editing, ${adapter}`, (app) => timeEdits(app, adapter));

/** From an action to the frame in which the error map shows another view than before. */
async function timeMap(page, action, shown = '') {
  const before = await page.evaluate(
    () => document.querySelector('[aria-label^="Error map"][data-view]')?.dataset.view,
  );
  const started = Date.now();
  const view = shown ? `[data-view="${shown}"]` : `[data-view]:not([data-view="${before}"])`;
  const changed = whenPresent(page, `[aria-label^="Error map"]${view}`);
  await action();
  return (await changed) - started;
}

async function timeDrop(app, label, paths, [rows, columns]) {
  const elapsed = await timeMap(app.page, () => app.drop(...paths), `0:${rows},0:${columns}`);
  times.push(summary(`drop to error map, ${label}`, [elapsed]));
}

const squareScene = (label, change) =>
  inApp(label, async (app) => {
    const { page } = app;
    const paths = [writeSquare('ref.npy'), writeSquare('got.npy', change)];
    times.push(
      summary(`drop to error map, ${label}`, [await timeMap(page, () => app.drop(...paths))]),
    );
    await page.getByRole('application', { name: 'Error map' }).focus();
    const zooms = [];
    for (const key of '++++++++--------')
      zooms.push(await timeMap(page, () => page.keyboard.press(key)));
    times.push(summary(`zoom to redrawn map, ${label}`, zooms));
  });

function writeFolder(side, drift) {
  mkdirSync(inScratch(side));
  for (let layer = 0; layer < FILES; layer++) {
    const values = Float32Array.from({ length: 256 }, (_, at) => at * (1 + drift * layer * 1e-7));
    writeFileSync(inScratch(side, `layers.${layer}.npy`), builders.npyFile('<f4', [4, 64], values));
  }
  return inScratch(side);
}

/** The error grows from one tensor to the next, so that the chart has passes and failures. */
const writeDrifting = (count) => (side, drift) =>
  writeMany(`${side}.safetensors`, count, (at) => 1 + (drift * at * 1e-4) / count);

const listScene = (label, write, shape) =>
  inApp(label, async (app) => {
    await timeDrop(app, label, ['ref', 'got'].map(write), shape);
    await app.table.focus();
    await pressDown(app.page);
  });

/** Each stage adds 1 to the last one's output. The edit makes them all fail. */
const caseScene = (label, stages, steps) =>
  inApp(label, async (app) => {
    const each = (text) => Array.from({ length: stages }, (_, at) => text(at, at + 1)).join('');
    const stageText = (at, next) => `
  - name: s${at}
    shader: add.wgsl
    bind: { x: t${at}, y: t${next} }
    workgroups: [16]
    expect: { t${next}: { ref: { formula: i + step + ${next} } } }`;
    const text = `version: 1
steps: ${steps}
tensors:
  t0: { shape: [4096], formula: i + step }${each((_, next) => `\n  t${next}: { shape: [4096] }`)}
stages:${each(stageText)}\n`;
    const [name, kernel] = [`${label}.case.yaml`, inScratch('add.wgsl')];
    writeFileSync(kernel, KERNEL);
    writeFileSync(inScratch(name), text);
    const started = Date.now();
    await app.drop(inScratch(name));
    await app.summary.getByText(`${(stages * steps).toLocaleString('en')} checks`).waitFor();
    times.push(summary(`drop to verdict, ${label}`, [Date.now() - started]));
    await app.openFile('add.wgsl');
    await app.edit('+ 1', '* 2');
    await app.expectVerdict('fail');
    await app.table.focus();
    await pressDown(app.page);
    await app.command('Revert File');
    await app.openFile(name);
  });

const sweepScene = inApp('a sweep', async (app) => {
  const { page } = app;
  writeFileSync(inScratch('add.wgsl'), KERNEL);
  const text = `version: 1
params: { N: 1 }
tensors: { x: { shape: [256], formula: i + N }, y: { shape: [256] } }
stages: [{ name: add, shader: add.wgsl, workgroups: [1], expect: { y: { ref: { formula: i + N + 1 } } } }]`;
  writeFileSync(inScratch('sweep.case.yaml'), text);
  await app.drop(inScratch('sweep.case.yaml'));
  await app.row('y').waitFor();
  await app.command('Sweep Sizes');
  await page.getByRole('textbox', { name: 'Range of N' }).fill('1..2000');
  await page.keyboard.press('Enter');
  await page.locator('[aria-label="Points"]').focus({ timeout: PATIENCE_MS });
  await pressDown(page);
});

await playScenes({
  launch: timeLaunches,
  swiftshader: editScene('SwiftShader'),
  lavapipe: editScene('llvmpipe'),
  outliers: squareScene(`${SIDE} x ${SIDE}, few wrong`, (value, at) => value + Number(at === 5000)),
  noise: squareScene(`${SIDE} x ${SIDE}, noisy`, (value, at) => value + 1e-3 * Math.cos(at * at)),
  folders: listScene('folders of 3,000 tensors', writeFolder, [4, 64]),
  'diff-30000': listScene('30,000 tensors', writeDrifting(30_000), [2, 2]),
  'diff-100000': listScene('100,000 tensors', writeDrifting(100_000), [2, 2]),
  stages: caseScene('800 stages', 800, 1),
  steps: caseScene('1,024 steps', 1, 1024),
  sweep: sweepScene,
});
