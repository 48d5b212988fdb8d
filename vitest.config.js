import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{js,ts,tsx}'],
    globalSetup: 'tests/support/global-setup.js',
    setupFiles: 'tests/support/file-setup.js',
    // Each file runs a DSH and a Chrome of its own, so more workers than this starve one another.
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
})
