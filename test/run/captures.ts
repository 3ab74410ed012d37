import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../project/scratch';
import { shipped } from './cases';

/** The files of the PLE capture `SEED-N-HC-T-K-D`, whose output ggml computed. */
export function pleCapture(geometry) {
  const folder = folderWith({});
  const script = shipped('fixtures/ple/make-input.mjs');
  execFileSync(process.execPath, [script, folder, ...geometry.split('-')]);
  const isFull = geometry === '1-2560-4-2-4-3';
  const stored = isFull ? 'fixtures/ple/ple_out.full.bin' : `test/data/ple/${geometry}.bin`;
  copyFileSync(shipped(stored), join(folder, 'ple_out.bin'));
  const [input, output, pack] = ['ple_in.bin', 'ple_out.bin', 'dense.bin'];
  return { in: join(folder, input), out: join(folder, output), pack: join(folder, pack) };
}
