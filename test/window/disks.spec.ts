import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronBinary } from '../../src/main/runtime';
import { test as base, expect } from './app';
import { KERNEL, writeProject } from './project';

// One page stays free, so that a longer file gets a short write and no error at first.
const SPOILING = {
  full: ['cat /dev/zero > filler; truncate -s -4096 filler', 'rm filler'],
  'read-only': ['mount -o remount,ro "$PWD"', 'mount -o remount,rw "$PWD"'],
};
const LONG = `// ${'Longer than a page. '.repeat(250)}`;

/** The project and the settings folder, each a small file system that only the app and `sh` see. */
const test = base.extend({
  async disks({ scratch }, use) {
    const [project, settings, source] = ['project', '.settings', 'source'].map((name) =>
      join(scratch, name),
    );
    for (const folder of [project, settings]) mkdirSync(folder);
    writeProject(source, {
      'raw.bin': new Uint8Array(64).fill(200),
    });
    const script = 'for at; do mount -t tmpfs -o size=16m none "$at"; done; echo; exec cat';
    const holder = spawn('unshare', ['-rm', 'sh', '-c', script, 'sh', project, settings]);
    await once(holder.stdout, 'data');
    const enter = ['-t', String(holder.pid), '-U', '-m', '--preserve-credentials'];
    const sh = (folder, command) =>
      execFileSync('nsenter', [...enter, 'sh', '-c', `cd "$0"; ${command}`, folder], {
        encoding: 'utf8',
        stdio: 'pipe',
      });
    sh(source, 'cp -r . ../project');
    const wrapper = join(scratch, 'electron');
    const start = `exec nsenter ${enter.join(' ')} "${electronBinary()}" --no-sandbox "$@"`;
    writeFileSync(wrapper, `#!/bin/sh\n${start}\n`, { mode: 0o755 });
    const options = { files: [join(project, 'scale.case.yaml')], wrapper };
    await use({ project, settings, sh, options });
    holder.stdin.end();
  },
});

const contents = 'find . -type f ! -name filler -exec cksum {} + | sort; find . -type d | sort';

for (const [state, [spoil, mend]] of Object.entries(SPOILING)) {
  test(`on a ${state} disk each kind of save says so, changes nothing, and works later`, async ({
    launch,
    disks: { project, sh, options },
  }) => {
    const app = await launch(options);
    const { page } = app;
    const read = (name) => sh(project, `cat "${name}" 2>/dev/null || true`);
    async function refusedThenSaved(save, name, text) {
      // A text of under a page must find no room either.
      sh(project, state === 'full' && text !== LONG ? 'cat /dev/zero > filler || true' : spoil);
      const before = sh(project, contents);
      await save();
      const error = app.dialog.filter({ hasText: `not saved: the disk is ${state}` });
      await error.getByRole('button', { name: 'Close' }).last().click();
      expect(sh(project, contents)).toBe(before);
      sh(project, mend);
      await save();
      await expect.poll(() => read(name)).toContain(text);
    }
    const save = () => page.keyboard.press('ControlOrMeta+S');
    await app.expectVerdict('pass');

    await app.openFile('scale.wgsl');
    await app.edit('#ifdef HALVE', `${LONG}\n#ifdef HALVE`);
    await refusedThenSaved(save, 'scale.wgsl', LONG);
    expect(read('scale.wgsl')).toBe(KERNEL.replace('#ifdef', `${LONG}\n#ifdef`));

    await app.expectVerdict('pass');
    await app.answerDialogs({ save: join(project, 'report.html') });
    await refusedThenSaved(() => app.command('Export HTML Report'), 'report.html', '</html>');

    await app.command('Check Pins');
    const pin = () => page.getByRole('button', { name: 'Pin These' }).click();
    await refusedThenSaved(pin, 'scale.pins.yaml', 'scale.wgsl#main');

    await app.command('Test the Case with Mutants');
    await page.getByRole('option', { name: 'id.x > arrayLength' }).click({ timeout: 60_000 });
    await app.detail.getByRole('button', { name: 'Waive…' }).click();
    await app.dialog.getByRole('textbox').fill('Whole workgroups');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('status', { name: 'Mutants' })).toContainText('1 waived');
    await refusedThenSaved(() => app.command('Save All'), 'scale.case.yaml', 'Whole workgroups');

    await app.answerDialogs({ open: [join(project, 'raw.bin')], save: join(project, 'a.yaml') });
    await app.command('Open…');
    const saveLayout = () => app.dialog.getByRole('button', { name: 'Save Layout' }).click();
    await refusedThenSaved(saveLayout, 'a.yaml', 'shape: [16]');
    expect(app.errors.splice(0).filter((error) => !error.includes('not saved'))).toEqual([]);
  });

  test(`a ${state} settings folder is reported, and costs no edit unasked`, async ({
    launch,
    disks: { settings, sh, options },
  }) => {
    sh(settings, spoil);
    let app = await launch(options);
    const warning = app.page.getByRole('alert').filter({ hasText: 'not being kept' });
    await app.expectVerdict('pass');
    await app.openFile('scale.wgsl');
    await app.edit('+ 1.0;', `+ 2.0; ${LONG}`);
    await expect(warning).toContainText(`the disk is ${state}`);
    await app.page.reload();
    await app.expectVerdict('fail');
    await expect(warning).toBeVisible();

    await app.answerDialogs({ confirm: false });
    await app.electron.evaluate(({ app }) => app.quit());
    await expect
      .poll(() => app.questions())
      .toEqual([expect.stringMatching(`lose your unsaved edits of scale.wgsl.*disk is ${state}`)]);
    expect(sh(settings, 'cat drafts/*.json 2>/dev/null || true')).toBe('');

    sh(settings, mend);
    await expect(warning).toBeHidden();
    await app.electron.close();
    app = await launch({ wrapper: options.wrapper });
    await expect(app.editor).toContainText('+ 2.0;');
  });
}

test('an example that does not fit leaves no part of its copy', async ({
  launch,
  disks: { project, sh, options },
}) => {
  const app = await launch({ wrapper: options.wrapper });
  await app.expectVerdict('pass');
  sh(project, 'cat /dev/zero > filler; truncate -s -100000 filler');
  const before = sh(project, contents);
  await app.answerDialogs({ open: [project] });
  await app.command('Save a Copy of This Example');
  await expect(app.dialog).toContainText('ple: not saved: the disk is full');
  expect(sh(project, contents)).toBe(before);
  app.errors.length = 0;
});
