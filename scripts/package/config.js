import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const EXECUTABLE = 'kernelscope-desktop';

/** `*.case.yaml` is left out: macOS and Windows see only `.yaml`, which belongs to an editor. */
export const FILE_TYPES = [
  { ext: 'wgsl', name: 'WGSL shader', mimeType: 'text/wgsl' },
  { ext: 'npy', name: 'NumPy array', mimeType: 'application/x-npy' },
  { ext: 'npz', name: 'NumPy archive', mimeType: 'application/x-npz' },
  { ext: 'safetensors', name: 'safetensors file', mimeType: 'application/x-safetensors' },
  { ext: 'gguf', name: 'GGUF file', mimeType: 'application/x-gguf' },
];

/** For the system that it runs on, since the app carries that system's Node and Dawn. */
export function builderConfig({ root, output, electronFolder }) {
  const { files } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const { platform, arch, execPath } = process;
  const dawn = platform === 'darwin' ? 'darwin-universal' : `${platform}-${arch}`;
  const nodeFolder = platform === 'win32' ? dirname(execPath) : join(dirname(execPath), '..');
  return {
    appId: 'app.kernelscope',
    productName: 'Kernelscope',
    executableName: EXECUTABLE,
    icon: 'packaging/icon.png',
    directories: { output, buildResources: 'packaging' },
    electronDist: electronFolder,
    electronVersion: readFileSync(join(electronFolder, 'version'), 'utf8').trim().replace(/^v/, ''),
    // The engine runs on real Node, which cannot read an asar.
    asar: false,
    files: [...files, 'LICENSE'],
    // All but Dawn is bundled, and Dawn is copied below.
    beforeBuild: () => Promise.resolve(false),
    extraResources: [
      { from: execPath, to: platform === 'win32' ? 'node.exe' : 'node' },
      { from: nodeFolder, to: 'node-license', filter: ['LICENSE', 'share/doc/nodejs/copyright'] },
      {
        from: 'node_modules/webgpu',
        to: 'app/node_modules/webgpu',
        filter: ['package.json', 'index.js', 'LICENSE*', `dist/${dawn}/**`],
      },
    ],
    electronFuses: {
      runAsNode: false,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      grantFileProtocolExtraPrivileges: false,
    },
    fileAssociations: FILE_TYPES.map((type) => ({ ...type, role: 'Viewer', rank: 'Alternate' })),
    publish: null,
    linux: { target: 'dir', category: 'Development' },
    mac: { target: 'dmg', category: 'public.app-category.developer-tools' },
    win: { target: 'nsis' },
    // The installer registers file types only when it installs for every user.
    nsis: { perMachine: true, oneClick: false },
  };
}
