// Times `info` and the capture inspector on a sparse 29 GB GGUF, a 256 MiB tensor and 100,000 tensors.
// Arguments pick scenes by the names at the end of this file.
import { execFileSync } from 'node:child_process';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builders, inApp, inScratch, playScenes, pressDown, ROOT } from './support/scenes.mjs';
import { times, writeMany, writeSquare } from './support/scenes.mjs';
import { summary } from './support/timing.mjs';

const TABLE = { rows: 300_000_000, columns: 160, type: 20, rowBytes: 90 };
const LAYER = { count: 700, sizes: [2560, 2048], type: 12, bytes: 2_949_120 };
const TOKENS = 250_000;
const MANY = 100_000;

const { ggufFile, ggufText, pack } = builders;
const model = inScratch('model.gguf');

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

async function timeModel(app) {
  const { page } = app;
  writeModel();
  times.push(summary('29 GB: info, whole process', Array.from({ length: 5 }, timeInfo)));
  const listed = await timeUntil(page, () => app.drop(model), '[role=gridcell]', 'token_embd');
  times.push(summary('29 GB: drop to list', [listed]));
  const elapsed = [];
  for (let jump = 1; jump <= 20; jump++) {
    const row = (jump * 123_456_791) % TABLE.rows;
    await page.getByRole('textbox', { name: 'Index' }).fill(`${row}, 0`);
    elapsed.push(
      await timeUntil(page, () => page.keyboard.press('Enter'), '[role=rowheader]', `${row}`),
    );
  }
  times.push(summary('29 GB: any row, while the tensor is being read', elapsed));
}

async function timeSquare(app) {
  const { page } = app;
  const square = writeSquare('square.npy');
  const map = page.getByRole('application', { name: 'Heat map' });
  times.push(
    summary('256 MiB: drop to heat map', [
      await timeUntil(page, () => app.drop(square), '.tensor [data-view]'),
    ]),
  );
  await map.focus();
  const elapsed = [];
  for (const key of '++++++++--------') {
    const other = `.tensor [data-view]:not([data-view="${await map.getAttribute('data-view')}"])`;
    elapsed.push(await timeUntil(page, () => page.keyboard.press(key), other));
  }
  times.push(summary('256 MiB: zoom to redrawn map', elapsed));
}

async function timeMany(app) {
  const { page } = app;
  const many = writeMany('many.safetensors', MANY, (at) => (at < 4 * MANY - 5 ? 1 : NaN));
  const found = await timeUntil(page, () => app.drop(many), 'strong', 'First NaN');
  times.push(summary('100,000 tensors: drop to first NaN', [found]));
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await page.keyboard.type('experts.12\n', { delay: 50 });
  await pressDown(page);
}

await playScenes({
  model: inApp('29 GB', timeModel),
  square: inApp('256 MiB', timeSquare),
  many: inApp('100,000 tensors', timeMany),
});
