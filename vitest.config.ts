import { createRequire } from 'node:module';
import { defineConfig } from 'vitest/config';
import { TEST_TIMEOUT_MS } from './test/helpers/polling.ts';
import { SkipReporter } from './test/helpers/skip-reporter.ts';

const MINUTE_MS = 60_000;
const longTimeouts = { testTimeout: 10 * MINUTE_MS, hookTimeout: 15 * MINUTE_MS };
const editorOptions = {
  ...longTimeouts,
  globalSetup: 'test/helpers/editor-global-setup.ts',
  // Each worker has an editor of its own, since the windows of one editor share settings and storage.
  maxWorkers: 2,
  expect: { poll: { timeout: TEST_TIMEOUT_MS, interval: 100 } },
};

export default defineConfig({
  test: {
    reporters: ['default', new SkipReporter()],
    projects: [
      {
        resolve: { alias: { 'sav-reader': createRequire(import.meta.url).resolve('sav-reader') } },
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**', 'test/quality/**', 'test/packaging/**'],
          testTimeout: 2 * MINUTE_MS,
          hookTimeout: 2 * MINUTE_MS,
          maxWorkers: '100%',
          // Loading the engine once for each worker saves a sixth of the run.
          isolate: false,
          setupFiles: ['test/helpers/workspace.ts'],
          sequence: { groupOrder: 0 },
        },
      },
      { test: { name: 'editor', include: ['test/e2e/*.test.ts'], ...editorOptions, sequence: { groupOrder: 1 } } },
      { test: { name: 'corpora', include: ['test/quality/*.test.ts'], ...editorOptions, sequence: { groupOrder: 2 } } },
      {
        test: { name: 'installs', include: ['test/packaging/*.test.ts'], ...longTimeouts, sequence: { groupOrder: 3 } },
      },
    ],
  },
});
