import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from './app';
import { descendants, KERNEL, writeProject } from './project';

const KILLS = Number(process.env.KILLS ?? 12);
const VICTIMS = ['runner', 'engine', 'renderer', 'app'];
const PATTERNS = { runner: /runner\.js/, engine: /cli\.js serve/ };

function seeded(state) {
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString().trim());

function kill(pids) {
  // One may have ended since it was listed.
  for (const pid of pids) spawnSync('kill', ['-9', pid]);
}

/** Playwright cannot follow a page through a crash, so all goes through the desktop process. */
const inPage = (app, script) =>
  app.electron.evaluate(
    ({ BrowserWindow }, code) =>
      Promise.race([
        BrowserWindow.getAllWindows()[0]
          .webContents.executeJavaScript(code)
          .catch(() => null),
        new Promise((resolve) => setTimeout(resolve, 1000, null)),
      ]),
    script,
  );

async function pidsOf(app, victim) {
  const root = app.electron.process().pid;
  if (victim in PATTERNS) return descendants(root, PATTERNS[victim]);
  if (victim === 'app') return [root];
  return app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().map(({ webContents }) => webContents.getOSProcessId()),
  );
}

const press = (app, keyCode, ...modifiers) =>
  app.electron.evaluate(
    ({ BrowserWindow }, key) => {
      for (const type of ['keyDown', 'keyUp'])
        BrowserWindow.getAllWindows()[0].webContents.sendInputEvent({ type, ...key });
    },
    { keyCode, modifiers },
  );

/** The edit that the editor shows, and the verdict where it is settled. */
const shown = (app) =>
  inPage(
    app,
    `({
      edit: Number(/edit_(\\d+)/.exec(document.querySelector('.view-lines')?.textContent)?.[1]),
      verdict: /^\\s*(pass|fail|error)/.exec(
        document.querySelector('[aria-label="Results"][aria-busy="false"] [aria-label="Verdict"]')?.textContent,
      )?.[1],
    })`,
  );

async function replaceText(app, text) {
  await inPage(app, `document.querySelector('.native-edit-context').focus()`);
  await press(app, 'A', 'control');
  await expect
    .poll(() => inPage(app, `document.querySelectorAll('.selected-text').length`))
    .toBeGreaterThan(5);
  await inPage(
    app,
    `{
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', ${JSON.stringify(text)});
      document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }`,
  );
}

test(`${KILLS} kills in runs and saves lose no edit, leave no orphan and pass no fault`, async ({
  launch,
  scratch,
}) => {
  test.setTimeout(60_000 + KILLS * 20_000);
  const random = seeded(Number(process.env.SEED ?? 1));
  const folder = join(scratch, 'project');
  const files = writeProject(folder);
  const names = readdirSync(folder);
  const drafts = join(scratch, '.settings', 'drafts');
  const onDisk = () => readFileSync(files['scale.wgsl'], 'utf8');
  const whole = new Set([KERNEL]);
  let app = await launch({ files: [files['scale.case.yaml']] });
  await app.expectVerdict('pass');
  await app.openFile('scale.wgsl');

  for (let edit = 0; edit < KILLS; edit++) {
    const victim = VICTIMS[edit % VICTIMS.length];
    const verdict = random() < 0.5 ? 'pass' : 'fail';
    const text = `${KERNEL.replace('+ 1.0', verdict === 'pass' ? '+ 1.0' : '+ 2.0')}const edit_${edit} = 0;\n`;
    const root = app.electron.process().pid;
    const family = descendants(root, victim === 'app' ? /./ : /runner\.js/);
    const targets = await pidsOf(app, victim);
    expect(targets, victim).not.toEqual([]);

    whole.add(text);
    await replaceText(app, text);
    // A keystroke is safe once it has crossed from the page to the disk, which takes a moment.
    const isKept = () =>
      existsSync(drafts) &&
      readdirSync(drafts).some(
        (name) =>
          name.endsWith('.json') &&
          readFileSync(join(drafts, name), 'utf8').includes(`edit_${edit} `),
      );
    await expect.poll(isKept, { intervals: [2] }).toBe(true);
    if (random() < 0.6) await press(app, 'S', 'control');
    await sleep(200 * random() ** 3);
    kill(targets);

    if (victim !== 'renderer') await expect.poll(() => family.filter(isAlive), victim).toEqual([]);
    else await expect.poll(() => targets.filter(isAlive)).toEqual([]);
    if (victim === 'app') app = await launch();
    expect(whole, victim).toContain(onDisk());
    await expect(async () => {
      const now = await shown(app);
      expect(now?.edit, victim).toBe(edit);
      if (now.verdict === 'pass') expect.soft(verdict, 'a false pass').toBe('pass');
      if (
        now.verdict === 'error' ||
        descendants(app.electron.process().pid, PATTERNS.runner).length === 0
      )
        await press(app, 'F5');
      expect(now.verdict, victim).toBe(verdict);
      expect(descendants(app.electron.process().pid, PATTERNS.runner)).not.toEqual([]);
    }).toPass({ timeout: 60_000, intervals: [100, 250, 500, 1000] });
  }
  expect(readdirSync(folder)).toEqual(names);
});
