import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/window',
  testMatch: '**/*.spec.ts',
  globalSetup: './scripts/virtual-display.js',
  // Windows share one keyboard focus, and a software adapter takes every core.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
