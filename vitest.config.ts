import { defineConfig } from 'vitest/config';

const onEachEngine = 'test/**/*.engine.test.ts';
const patience = { testTimeout: 300_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'core', include: ['test/**/*.test.ts'], exclude: [onEachEngine], ...patience } },
      ...['tensorflow', 'torch', 'portable'].map((engine) => ({
        test: { name: engine, include: [onEachEngine], env: { SPANLAB_TEST_ENGINE: engine }, ...patience },
      })),
    ],
  },
});
