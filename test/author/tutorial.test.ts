import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../project/scratch';
import { kernelscope, shipped } from '../run/cases';

const escaped = (text) => text.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function applyDiff(folder, [heading, ...lines]) {
  const file = join(folder, heading.replace('--- ', ''));
  const [from, to] = ['-', '+'].map((sign) =>
    lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join('\n'),
  );
  const text = readFileSync(file, 'utf8');
  expect(text).toContain(from);
  writeFileSync(file, text.replace(from, to));
}

test("the tutorial's commands print what it says", () => {
  const folder = folderWith({});
  cpSync(shipped('docs/tutorial'), folder, { recursive: true });
  const blocks = readFileSync(shipped('docs/tutorial.md'), 'utf8').matchAll(
    /```(\w+)\n([^]*?)\n```/g,
  );
  const exitCodes = [];
  for (const [, kind, block] of blocks) {
    const lines = block.split('\n');
    if (kind === 'diff') {
      applyDiff(folder, lines);
      continue;
    }
    const [command, ...shown] = lines;
    const words = command.replace('$ kernelscope ', '').split(' ');
    const env = { ...process.env, NO_COLOR: '1' };
    const { status, stdout, stderr } = kernelscope(words, { cwd: folder, env });
    exitCodes.push(status);
    for (const line of shown)
      expect(stdout + stderr).toMatch(new RegExp(line.split('…').map(escaped).join('.*')));
  }
  expect(exitCodes).toEqual([0, 2, 1, 0, 0]);
});
