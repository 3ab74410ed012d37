// Builds the desktop app for this system, and prints what it made.
// usage: node scripts/package/index.js [--output DIR] [--compression xz|gzip|none]
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import { createJiti } from 'jiti';
import { isOnPath } from '../setup/commands.js';
import { builderConfig } from './config.js';
import { buildDebian } from './debian.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const { values } = parseArgs({
  options: {
    output: { type: 'string', default: join(root, 'dist') },
    compression: { type: 'string', default: 'xz' },
  },
});
const output = resolve(values.output);

const jiti = createJiti(import.meta.url);
const { fetchRuntime, electronBinary } = await jiti.import('../../src/main/runtime/index.ts');
const { electronFolders, thisHost } = await jiti.import('../../src/main/runtime/locations.ts');
fetchRuntime();
const electronFolder = electronFolders(thisHost()).find((folder) =>
  electronBinary()?.startsWith(folder),
);
if (!electronFolder) throw new Error('The package needs Electron, and it could not be fetched.');

const made = await build({
  projectDir: root,
  config: builderConfig({ root, output, electronFolder }),
});
if (process.platform === 'linux') {
  const unpacked = join(output, process.arch === 'x64' ? 'linux-unpacked' : 'linux-arm64-unpacked');
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const settings = { root, output, unpacked, manifest, compression: values.compression };
  made.push(isOnPath('dpkg-deb') ? buildDebian(settings) : unpacked);
}
console.log(made.join('\n'));
