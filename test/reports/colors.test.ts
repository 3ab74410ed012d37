import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { folderWith } from '../project/scratch';
import { kernelscope } from '../run/cases';

test.each([
  [{}, false],
  [{ CI: 'true' }, false],
  [{ FORCE_COLOR: '0' }, false],
  [{ FORCE_COLOR: '1' }, true],
])('with %j, whether a pipe gets colour is %s', (settings, isColored) => {
  const cwd = folderWith({ 'got.json': '[1, 3]', 'ref.json': '[1, 2]' });
  const env = { ...process.env, CI: '', NO_COLOR: '', FORCE_COLOR: '', ...settings };
  const { stdout } = kernelscope(['diff', 'got.json', 'ref.json'], { cwd, env });
  expect(stdout).toContain('✕ FAIL');
  expect(stripVTControlCharacters(stdout) !== stdout).toBe(isColored);
});
