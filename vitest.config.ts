import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{electron,renderer,shared,scripts}/**/*.test.ts'],
    setupFiles: ['testing/isolate.ts'],
    // The default leaves a core free, which on a two-core machine doubles the time.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
