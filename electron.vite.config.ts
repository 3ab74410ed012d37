import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';
import { sourcePlugins } from './scripts/build/plugins.ts';
import { quickStart } from './scripts/build/quick-start.ts';

// The notices of the packages that are bundled.
const license = { fileName: 'licenses.md' };

export default defineConfig(({ mode }) => {
  const main = {
    plugins: [...sourcePlugins(), quickStart()],
    build: {
      target: 'node20',
      license,
      rolldownOptions: {
        preserveEntrySignatures: 'exports-only' as const,
        input: {
          cli: 'src/main/cli/index.ts',
          'compare-thread': 'src/main/engine/compare-thread.ts',
          desktop: 'src/main/desktop/index.ts',
          library: 'src/main/library/index.ts',
          runner: 'src/main/runner/index.ts',
          'module-worker': 'src/main/engine/modules/worker.ts',
        },
      },
    },
  };
  // `--mode node` leaves out the window, which takes most of the build's time.
  if (mode === 'node') return { main };
  return {
    main,
    preload: { build: { rolldownOptions: { output: { format: 'cjs' as const } } } },
    renderer: {
      plugins: [vue(), ...sourcePlugins()],
      worker: { plugins: sourcePlugins },
      // The content policy refuses inlined fonts.
      build: { license, minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 5000 },
    },
  };
});
