import { defineConfig } from 'vitest/config';
import { sourcePlugins } from './scripts/build/plugins.ts';

// Tests read what commands print, whatever colours the shell asks for.
delete process.env.FORCE_COLOR;

export default defineConfig({
  plugins: sourcePlugins(),
  test: { include: ['test/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
});
