// Times how long a keystroke is at risk: from the key event to the draft that holds it being on disk.
// It types into a kernel of the shipped example, so that every pause starts a run.
import { readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GATE, inApp, inScratch, playScenes, times } from './support/scenes.mjs';
import { summary } from './support/timing.mjs';

const KEYS = 100;
const PAUSES_MS = [40, 80, 120, 300];

async function type(app) {
  const { page } = app;
  await app.openFile(GATE.file);
  await app.edit('@compute', '// @\n@compute');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('End');
  await app.settle();

  const folder = inScratch('shared', 'drafts');
  const keptAtMs = [];
  const watcher = watch(folder, (_, name) => {
    if (!name.endsWith('.json')) return;
    const [, typed] = /\/\/ @(x*)/.exec(readFileSync(join(folder, name), 'utf8'));
    while (keptAtMs.length < typed.length) keptAtMs.push(Date.now());
  });
  const pressedAtMs = [];
  for (let key = 0; key < KEYS; key++) {
    pressedAtMs.push(Date.now());
    await Promise.all([page.keyboard.press('x'), sleep(PAUSES_MS[key % PAUSES_MS.length])]);
  }
  await app.settle();
  watcher.close();
  if (keptAtMs.length !== KEYS) throw new Error(`${keptAtMs.length} of ${KEYS} keys were kept.`);
  const delays = keptAtMs.map((atMs, key) => atMs - pressedAtMs[key]);
  times.push(summary('keystroke to its draft on disk', delays));
  await app.command('Revert File');
}

await playScenes({ typing: inApp('typing', type) });
