import { existsSync } from 'node:fs';
import { machine } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { electronFolders, thisHost, type Host } from './locations';

export interface SoftwareDriver {
  id: 'lavapipe' | 'swiftshader';
  /** The driver's Vulkan manifest. */
  icd: string;
}

const SYSTEM_PREFIXES = ['usr/local', 'usr'];
const CHROMIUM_FOLDERS = [
  'usr/lib/chromium',
  'usr/lib/chromium-browser',
  'usr/lib64/chromium-browser',
  'opt/google/chrome',
];
const MAC_LIBRARIES = 'Electron.app/Contents/Frameworks/Electron Framework.framework/Libraries';

function lavapipeManifests(host: Host): string[] {
  // A system may hold a second, 32-bit driver; newer Mesa leaves the processor out of the name.
  const names = [`lvp_icd.${machine()}.json`, 'lvp_icd.json'];
  return [
    join(host.fallbackRuntime, 'lavapipe'),
    ...SYSTEM_PREFIXES.map((prefix) => join(host.systemRoot, prefix)),
  ].flatMap((prefix) => names.map((name) => join(prefix, 'share/vulkan/icd.d', name)));
}

const swiftShaderManifests = (host: Host): string[] =>
  [
    ...electronFolders(host).map((folder) =>
      host.platform === 'darwin' ? join(folder, MAC_LIBRARIES) : folder,
    ),
    ...CHROMIUM_FOLDERS.map((folder) => join(host.systemRoot, folder)),
  ].map((folder) => join(folder, 'vk_swiftshader_icd.json'));

/**
 * The software Vulkan drivers at hand, best first. An id may come more than once, and Dawn may
 * refuse any of them (it refuses an old lavapipe), so try each in turn.
 */
export const softwareDrivers = (host = thisHost()): SoftwareDriver[] =>
  [
    ...lavapipeManifests(host).map((icd) => ({ id: 'lavapipe' as const, icd })),
    ...swiftShaderManifests(host).map((icd) => ({ id: 'swiftshader' as const, icd })),
  ].filter(({ icd }) => existsSync(icd));

/** The variables that make a process see this driver alone. */
export function driverEnvironment(
  { icd }: SoftwareDriver,
  host = thisHost(),
): Record<string, string> {
  // Older loaders read only the second name.
  const selection = { VK_DRIVER_FILES: icd, VK_ICD_FILENAMES: icd };
  // A machine with no GPU often has no Vulkan loader either, and SwiftShader comes with one.
  const loaderFolder = swiftShaderManifests(host)
    .map(dirname)
    .find((folder) => existsSync(join(folder, 'libvulkan.so.1')));
  if (!loaderFolder) return selection;
  const searched = [process.env.LD_LIBRARY_PATH, loaderFolder].filter(Boolean);
  return { ...selection, LD_LIBRARY_PATH: searched.join(delimiter) };
}
