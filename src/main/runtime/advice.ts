const ELECTRON_DOWNLOAD =
  '  npx --no install-electron    (downloads Electron, which includes SwiftShader)';

const LINUX = [
  "To use a GPU, install its vendor's Vulkan driver and the Vulkan loader (libvulkan1 or vulkan-loader).",
  'To run without a GPU, install a software driver with one of:',
  '  sudo apt-get install libvulkan1 mesa-vulkan-drivers chromium-common    (Debian)',
  '  sudo apt-get install libvulkan1 mesa-vulkan-drivers    (Ubuntu 24.04 or later)',
  '  sudo dnf install vulkan-loader mesa-vulkan-drivers    (Fedora)',
  '  sudo pacman -S vulkan-icd-loader vulkan-swrast    (Arch)',
  ELECTRON_DOWNLOAD,
];

const ADVICE: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: [
    'Metal is part of macOS, so there is no driver to install: update macOS or, in a virtual machine, turn on its graphics acceleration.',
  ],
  win32: [
    "To use a GPU, install its vendor's current driver, which must support Direct3D 12.",
    'To run without a GPU, install a software driver with:',
    ELECTRON_DOWNLOAD,
  ],
};

/** What to install where Dawn finds no adapter. */
export const missingAdapterAdvice = (platform = process.platform): string =>
  (ADVICE[platform] ?? LINUX).join('\n');
