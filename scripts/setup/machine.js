// What set-up needs from the machine. It looks with the product's own code, so both agree.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti';
import { isOnPath, succeeds } from './commands.js';
import { installSshServer, prepareSshServer, sshServer } from './ssh-server.js';
import { SystemPackages } from './system-packages.js';

const jiti = createJiti(import.meta.url);
const runtime = await jiti.import('../../src/main/runtime/index.ts');
const { thisHost } = await jiti.import('../../src/main/runtime/locations.ts');

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

const host = thisHost();
const isLinux = host.platform === 'linux';
const system = new SystemPackages(host);

const DOWNLOAD_FAILED = beside('../../.cache/electron-download-failed');
const PROBE_TIMEOUT_MS = 30_000;
const WINDOW_LIBRARIES = [
  'libgtk-3-0t64 | libgtk-3-0',
  'libasound2t64 | libasound2',
  'libnss3',
  'libgbm1',
];
const MICROMAMBA = 'install micromamba (see "Installation" in the Mamba documentation)';

/** Whether Dawn finds an adapter on this software driver or, given none, on the system's own. */
const dawnAccepts = (driver) =>
  succeeds(process.execPath, [beside('probe-adapter.js'), ...(driver ? ['backend=vulkan'] : [])], {
    stdio: 'ignore',
    timeout: PROBE_TIMEOUT_MS,
    env: { ...process.env, ...(driver && runtime.driverEnvironment(driver)) },
  });

const hasDriver = (id) =>
  runtime.softwareDrivers().some((driver) => driver.id === id && dawnAccepts(driver));

const hasAdapter = () => runtime.softwareDrivers().some(dawnAccepts) || dawnAccepts();

/** Runs each remedy in turn until the need is met, and tells whether it is. */
const meet = (isMet, ...remedies) =>
  isMet() ||
  remedies.some((remedy) => {
    remedy();
    return isMet();
  });

const { installFallback } = runtime;

function downloadElectron() {
  const reason = runtime.downloadElectron();
  if (reason === undefined) return true;
  mkdirSync(dirname(DOWNLOAD_FAILED), { recursive: true });
  writeFileSync(DOWNLOAD_FAILED, reason);
  return false;
}

function provideElectron(isRequired) {
  const binary = runtime.electronBinary();
  if (binary && !binary.startsWith(host.fallbackRuntime)) return;
  // A failed download may take minutes, so it is tried again only where nothing works without it.
  const isWorthTrying = !existsSync(DOWNLOAD_FAILED) || (isRequired && !binary);
  if ((isWorthTrying && downloadElectron()) || binary) return;
  installFallback('electron');
  installFallback('lavapipe');
}

function missingLibraries(binary) {
  if (!isLinux) return [];
  const { stdout } = spawnSync('ldd', [binary], { encoding: 'utf8' });
  return stdout?.match(/\S+(?= => not found)/g) ?? [];
}

function provideWindow() {
  const binary = runtime.electronBinary();
  if (!binary) {
    const fallback = isLinux && process.arch === 'x64' ? `, or ${MICROMAMBA} for the fallback` : '';
    return `The window needs Electron. Make its download reachable (ELECTRON_MIRROR names a mirror)${fallback}.`;
  }
  const isComplete = () => missingLibraries(binary).length === 0;
  if (meet(isComplete, () => system.install(...WINDOW_LIBRARIES))) return;
  return `The window needs these system libraries: ${missingLibraries(binary).join(', ')}.`;
}

const LAVAPIPE_REMEDIES = [
  () => installFallback('lavapipe'),
  () => system.install('libvulkan1', 'mesa-vulkan-drivers'),
];

/** Debian's lavapipe may be too old, but Debian alone packs Chromium's SwiftShader. */
function installChromiumDriver() {
  const isPacked = succeeds('apt-cache', ['show', 'chromium-common'], { stdio: 'ignore' });
  if (isPacked) system.install('chromium-common');
}

function provideAdapter() {
  if (meet(hasAdapter, ...LAVAPIPE_REMEDIES, installChromiumDriver)) return;
  return `There is no WebGPU adapter.\n${runtime.missingAdapterAdvice()}`;
}

function provideLavapipe() {
  if (meet(() => hasDriver('lavapipe'), ...LAVAPIPE_REMEDIES)) return;
  const remedy = isLinux
    ? `Install a current Mesa (Dawn refuses 22.3, which Debian 12 has), or ${MICROMAMBA}.`
    : 'Set-up provides it on Linux only; "npx vitest run FOLDER" runs the tests that need none.';
  return `The tests need lavapipe. ${remedy}`;
}

function provideSwiftShader() {
  if (hasDriver('swiftshader')) return;
  return 'The tests need SwiftShader, which comes with Electron, and Dawn found none that works.';
}

function provideDisplay() {
  const isInstalled = () => !isLinux || isOnPath('Xvfb');
  if (meet(isInstalled, () => system.install('xvfb'))) return;
  return 'The tests need Xvfb, a virtual display.';
}

function provideSsh() {
  if (!isLinux) return;
  const hasClient = meet(
    () => isOnPath('ssh'),
    () => system.install('openssh-client'),
  );
  const hasServer = meet(
    () => sshServer(host) !== undefined,
    () => installSshServer(host),
  );
  if (hasClient && hasServer) return prepareSshServer(host);
  return `The tests need ssh and sshd. Install OpenSSH, or ${MICROMAMBA}.`;
}

/** Installs what it may, and returns a sentence for each thing that is still missing. */
export function prepareMachine({ forTests }) {
  const hasDisplay = !isLinux || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  provideElectron(forTests || hasDisplay);
  // With no display the table goes to the terminal, so a missing window stops nothing.
  if (!hasDisplay && !forTests && host.isRoot) provideWindow();
  const needs = forTests
    ? [provideWindow, provideDisplay, provideLavapipe, provideSwiftShader, provideSsh]
    : [...(hasDisplay ? [provideWindow] : []), provideAdapter];
  const missing = needs.flatMap((provide) => provide() ?? []);
  if (missing.length === 0 || !system.command) return missing;
  return [...missing, `System packages need root. Run:\n  ${system.command}`];
}
