import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { shipped } from '../run/cases';

/** By how much each figure's lowest value may rise from the second quarter to the last. Caches are still filling. */
const ALLOWED_RISE = {
  'Engine MB': 50,
  'Engine heap MB': 15,
  'Runner MB': 50,
  Buffers: 0,
  'Buffers MB': 0,
  Pipelines: 20,
  'Shader modules': 20,
};

test('240 edits leave the engine and the device flat', { timeout: 400_000 }, () => {
  const words = [shipped('bench/soak.mjs'), '--edits=240', '--adapter=lavapipe', '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  const { ranges } = JSON.parse(stdout);
  expect(ranges.Buffers[0][0]).toBeGreaterThan(0);
  expect(ranges.Pipelines[0][1]).toBeGreaterThan(0);
  for (const [name, allowed] of Object.entries(ALLOWED_RISE)) {
    const [, [early], , [late]] = ranges[name];
    expect(late - early, `${name}: ${JSON.stringify(ranges[name])}`).toBeLessThanOrEqual(allowed);
  }
});
