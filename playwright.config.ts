import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/app',
  testMatch: '*.spec.ts',
  globalSetup: './test/app/setup.ts',
  // Each test has a window, a host and a trainer, which is enough for two cores.
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
});
