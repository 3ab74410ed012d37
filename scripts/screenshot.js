// Makes docs/images/window.png from the built app. Given a folder, puts both themes at two sizes there instead.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import startVirtualDisplay from './virtual-display.js';

const { App, GATE, ROOT } = await createJiti(import.meta.url).import('../test/window/app.ts');
const [folder] = process.argv.slice(2);
const shots = folder
  ? ['light', 'dark'].flatMap((theme) =>
      [
        [1280, 800],
        [1920, 1080],
      ].map((size) => ({ theme, size, path: join(folder, `${theme}-${size[0]}.png`) })),
    )
  : [{ theme: 'dark', size: [1600, 960], path: join(ROOT, 'docs/images/window.png') }];

const stopDisplay = await startVirtualDisplay();
const settings = mkdtempSync(join(tmpdir(), 'kernelscope-screenshot-'));
const app = await App.launch(settings);
try {
  await app.expectVerdict('pass');
  await app.breakGate();
  await app.expectVerdict('fail');
  // Gated has a map worth showing, and the editor goes back to the kernel at fault.
  await app.row('gated').click();
  await app.tab('gated.wgsl').waitFor();
  await app.tab(GATE.file).click();
  for (const { theme, size, path } of shots) {
    await app.resize(...size);
    await app.setTheme(theme);
    // Monaco colours the text again after a change of theme.
    await app.editor.locator('.view-line > span > :nth-child(4)').first().waitFor();
    await app.screenshot(path);
  }
} finally {
  await app.electron.close();
  stopDisplay();
  rmSync(settings, { recursive: true, force: true });
}
