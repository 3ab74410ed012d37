// Times `info` and the capture inspector on a sparse 29 GB GGUF, a 256 MiB tensor and 100,000 tensors.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import startVirtualDisplay from '../scripts/virtual-display.js';
import { longestFreeze, summary } from './support/timing.mjs';

const TABLE = { rows: 300_000_000, columns: 160, type: 20, rowBytes: 90 };
const LAYER = { count: 700, sizes: [2560, 2048], type: 12, bytes: 2_949_120 };
const TOKENS = 250_000;
const SIDE = 8192;
const MANY = 100_000;

const jiti = createJiti(import.meta.url);
const { App, ROOT } = await jiti.import('../test/window/app.ts');
const { ggufFile, ggufText, npyFile, pack, safetensorsFile } = await jiti.import(
  '../test/formats/builders.ts',
);
const stopDisplay = await startVirtualDisplay();
const scratch = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
const [model, square, many] = ['model.gguf', 'square.npy', 'many.safetensors'].map((name) =>
  join(scratch, name),
);

/** A vocabulary, an iq4_nl table and q4_k layers, as in a real model. The data is a hole. */
function writeModel() {
  const tableBytes = TABLE.rows * TABLE.rowBytes;
  const layers = Array.from({ length: LAYER.count }, (_, at) => ({
    ...LAYER,
    name: `blk.${Math.floor(at / 10)}.w${at % 10}.weight`,
    offset: tableBytes + at * LAYER.bytes,
  }));
  const table = {
    name: 'token_embd.weight',
    sizes: [TABLE.columns, TABLE.rows],
    type: TABLE.type,
    offset: 0,
  };
  const tokens = Buffer.concat(Array.from({ length: TOKENS }, (_, at) => ggufText(`token${at}`)));
  const vocabulary = pack(ggufText('tokenizer.ggml.tokens'), [4, 9], [4, 8], [8, TOKENS], tokens);
  const header = ggufFile([table, ...layers], '', [vocabulary]);
  writeFileSync(model, header);
  truncateSync(model, header.length + tableBytes + LAYER.count * LAYER.bytes);
}

function writeSquare() {
  const values = Float32Array.from({ length: 2 * SIDE }, (_, at) => Math.sin(at));
  writeFileSync(square, npyFile('<f4', [SIDE, SIDE], new Float32Array()));
  for (let row = 0; row < SIDE; row++) appendFileSync(square, values.subarray(row, row + SIDE));
}

function writeMany() {
  const header = Array.from({ length: MANY }, (_, at) => [
    `model.layers.${Math.floor(at / 1000)}.experts.${at % 1000}.weight`,
    { dtype: 'F32', shape: [2, 2], data_offsets: [16 * at, 16 * at + 16] },
  ]);
  const values = new Float32Array(4 * MANY).fill(1).fill(NaN, -5);
  writeFileSync(many, safetensorsFile(Object.fromEntries(header), Buffer.from(values.buffer)));
}

function timeInfo() {
  const started = performance.now();
  execFileSync(process.execPath, [join(ROOT, 'out/main/cli.js'), 'info', model]);
  return performance.now() - started;
}

/** From an action's event to the first frame with a visible match, by the page's own clock. */
async function timeUntil(page, action, selector, text = '') {
  await page.evaluate(
    ([css, start]) => {
      let actedAt;
      for (const type of ['drop', 'keydown'])
        addEventListener(type, ({ timeStamp }) => (actedAt ??= timeStamp), {
          capture: true,
          once: true,
        });
      const matches = (each) => each.checkVisibility() && each.textContent.trim().startsWith(start);
      window.elapsed = (async () => {
        while (!actedAt || ![...document.querySelectorAll(css)].some(matches))
          await new Promise(requestAnimationFrame);
        return performance.now() - actedAt;
      })();
    },
    [selector, text],
  );
  await action();
  return page.evaluate(() => window.elapsed);
}

async function timeModel(app, rows) {
  const { page } = app;
  const listed = await timeUntil(page, () => app.drop(model), '[role=gridcell]', 'token_embd');
  rows.push(summary('29 GB: drop to list', [listed]));
  const times = [];
  for (let jump = 1; jump <= 20; jump++) {
    const row = (jump * 123_456_791) % TABLE.rows;
    await page.getByRole('textbox', { name: 'Index' }).fill(`${row}, 0`);
    times.push(
      await timeUntil(page, () => page.keyboard.press('Enter'), '[role=rowheader]', `${row}`),
    );
  }
  rows.push(summary('29 GB: any row, while the tensor is being read', times));
  await page.keyboard.press('ControlOrMeta+W');
}

async function timeSquare(app, rows) {
  const { page } = app;
  const map = page.getByRole('application', { name: 'Heat map' });
  rows.push(
    summary('256 MiB: drop to heat map', [
      await timeUntil(page, () => app.drop(square), '.tensor [data-view]'),
    ]),
  );
  await map.focus();
  const times = [];
  for (const key of '++++++++--------') {
    const other = `.tensor [data-view]:not([data-view="${await map.getAttribute('data-view')}"])`;
    times.push(await timeUntil(page, () => page.keyboard.press(key), other));
  }
  rows.push(summary('256 MiB: zoom to redrawn map', times));
  await page.keyboard.press('ControlOrMeta+W');
}

async function timeMany(app, rows) {
  const { page } = app;
  const found = await timeUntil(page, () => app.drop(many), 'strong', 'First NaN');
  rows.push(summary('100,000 tensors: drop to first NaN', [found]));
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await page.keyboard.type('experts.12\n', { delay: 50 });
  for (let press = 0; press < 20; press++) await page.keyboard.press('ArrowDown', { delay: 50 });
}

try {
  for (const write of [writeModel, writeSquare, writeMany]) write();
  const rows = [summary('29 GB: info, whole process', Array.from({ length: 5 }, timeInfo))];
  const app = await App.launch(join(scratch, 'settings'));
  await app.page.locator('[data-verdict=pass]').first().waitFor({ timeout: 60_000 });
  await app.settle();
  const parts = { '29 GB': timeModel, '256 MiB': timeSquare, '100,000 tensors': timeMany };
  for (const [what, time] of Object.entries(parts)) {
    const freeze = await longestFreeze(app, what, () => time(app, rows));
    rows.push(freeze);
  }
  await app.electron.close();
  console.table(rows);
} finally {
  stopDisplay();
  rmSync(scratch, { recursive: true, force: true });
}
