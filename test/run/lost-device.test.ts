import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from '../project/scratch';
import { DOUBLE, doubling, runPath, writeCase } from './cases';

const DAWN = pathToFileURL(createRequire(import.meta.url).resolve('webgpu'));

// Loaded into the runner. Destroying Dawn's device is the one way to lose it on demand.
const LOSE_DEVICE = `import { existsSync, rmSync } from 'node:fs';
import { globals } from '${DAWN}';
const trigger = new URL('trigger', import.meta.url);
const { prototype } = globals.GPUDevice;
const { createCommandEncoder } = prototype;
Object.defineProperty(prototype, 'createCommandEncoder', {
  value() {
    if (existsSync(trigger)) {
      rmSync(trigger);
      this.destroy();
    }
    return createCommandEncoder.call(this);
  },
});`;

test('a device that is lost in a run gives an error, and the next run works', async () => {
  const folder = folderWith({ 'lose.mjs': LOSE_DEVICE });
  vi.stubEnv('NODE_OPTIONS', `--import ${pathToFileURL(join(folder, 'lose.mjs'))}`);
  onTestFinished(() => vi.unstubAllEnvs());
  const path = writeCase(doubling(), DOUBLE);
  expect((await runPath(path)).verdict).toBe('pass');

  writeFileSync(join(folder, 'trigger'), '');
  expect(await runPath(path, { fresh: true })).toMatchObject({
    verdict: 'error',
    findings: [{ kind: 'device', message: expect.stringMatching(/device was lost/) }],
  });
  expect(existsSync(join(folder, 'trigger'))).toBe(false);
  expect((await runPath(path, { fresh: true })).verdict).toBe('pass');
});
