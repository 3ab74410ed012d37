// electron-builder's own deb target downloads its tools. dpkg-deb needs nothing.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { EXECUTABLE, FILE_TYPES } from './config.js';

const HOME = '/opt/kernelscope';
const ARCHITECTURES = { x64: 'amd64', arm64: 'arm64' };
const TYPES = [
  ...FILE_TYPES,
  { ext: 'case.yaml', name: 'Kernelscope case', mimeType: 'application/x-kernelscope-case' },
];

const control = ({ version, description }) => `Package: kernelscope
Version: ${version}
Architecture: ${ARCHITECTURES[process.arch]}
Maintainer: Kernelscope maintainers
Section: devel
Priority: optional
Depends: libgtk-3-0t64 | libgtk-3-0, libasound2t64 | libasound2, libnss3, libgbm1
Recommends: libvulkan1, mesa-vulkan-drivers
Description: ${description}
`;

const LAUNCHER = `#!/bin/sh
resources=$(dirname "$(readlink -f "$0")")/../..${HOME}/resources
exec "$resources/node" "$resources/app/out/main/cli.js" "$@"
`;

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=Kernelscope
Comment=Find where and why a GPU kernel is wrong
Exec=${HOME}/${EXECUTABLE} %F
Icon=kernelscope
Categories=Development;Debugger;
MimeType=${TYPES.map(({ mimeType }) => `${mimeType};`).join('')}
`;

const MIME_TYPES = `<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
${TYPES.map(
  ({ ext, name, mimeType }) =>
    `  <mime-type type="${mimeType}"><comment>${name}</comment><glob pattern="*.${ext}"/></mime-type>`,
).join('\n')}
</mime-info>
`;

/** Gives the path of the package. `compression` is one that dpkg-deb knows. */
export function buildDebian({ root, output, unpacked, manifest, compression }) {
  const stage = join(output, 'deb');
  rmSync(stage, { recursive: true, force: true });
  function put(path, write) {
    mkdirSync(dirname(join(stage, path)), { recursive: true });
    write(join(stage, path));
  }
  const text = (contents, mode) => (path) => writeFileSync(path, contents, { mode });
  put(HOME, (path) => renameSync(unpacked, path));
  // Chromium's sandbox needs this where the system forbids user namespaces.
  chmodSync(join(stage, HOME, 'chrome-sandbox'), 0o4755);
  put('DEBIAN/control', text(control(manifest)));
  put('usr/bin/kernelscope', text(LAUNCHER, 0o755));
  put('usr/share/applications/kernelscope.desktop', text(DESKTOP_ENTRY));
  put('usr/share/mime/packages/kernelscope.xml', text(MIME_TYPES));
  put('usr/share/icons/hicolor/512x512/apps/kernelscope.png', (path) =>
    cpSync(join(root, 'packaging/icon.png'), path),
  );
  const name = `kernelscope_${manifest.version}_${ARCHITECTURES[process.arch]}.deb`;
  const flags = ['--root-owner-group', `-Z${compression}`, '--build'];
  execFileSync('dpkg-deb', [...flags, stage, join(output, name)], { stdio: ['ignore', 2, 2] });
  rmSync(stage, { recursive: true });
  return join(output, name);
}
