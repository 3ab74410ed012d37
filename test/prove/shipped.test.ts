import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { shipped } from '../run/cases';

// The whole proof needs a GPU's compiler and many cores: see docs/mutants.md.
test('a shard of the mutants of the lighter families has no survivor', () => {
  const { status, stdout } = spawnSync(
    process.execPath,
    [shipped('bench/survivors.mjs'), 'moe', 'controllers', '--shard', '1/25'],
    { encoding: 'utf8' },
  );
  expect(stdout).toMatch(/moe +│ 'pass' +│ [1-9]/);
  expect(stdout).toMatch(/controllers +│ 'pass' +│ [1-9]/);
  expect(status).toBe(0);
}, 300_000);
