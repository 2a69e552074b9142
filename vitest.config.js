import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { pagePlugin } from './scripts/build/page-plugin.js';
import { watPlugin } from './scripts/build/wat-plugin.js';

export default defineConfig({
  plugins: [watPlugin, pagePlugin].map((plugin) => ({ ...plugin, enforce: 'pre' })),
  test: {
    include: ['test/**/*.test.{js,ts}'],
    // Tests run the build, loaded by Node itself, so that they and their worker threads see the same modules. Only the tests of
    // a single inner module import its source.
    server: { deps: { external: [/\/dist\//] } },
    // Vitest would leave one of two cores idle, and so would a test that waits.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
