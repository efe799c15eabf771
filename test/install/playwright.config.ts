import { defineConfig } from '@playwright/test';
import app from '../../playwright.config.ts';

export default defineConfig({
  ...app,
  testDir: '.',
  globalSetup: '../app/setup.ts',
  outputDir: '../../test-results',
});
