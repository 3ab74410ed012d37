import { defineConfig } from 'vitest/config';
import { sourcePlugins } from './scripts/build/plugins.ts';

export default defineConfig({
  plugins: sourcePlugins(),
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests read what commands print, whatever colours the shell asks for.
    env: { FORCE_COLOR: '' },
  },
});
