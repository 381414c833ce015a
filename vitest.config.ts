import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{electron,renderer,shared,scripts}/**/*.test.ts'],
    setupFiles: ['testing/isolate.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
