import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { defineConfig } from '@playwright/test'

const onPath = (name: string) =>
  process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync)

export default defineConfig({
  testDir: 'e2e',
  outputDir: process.env.TROUPE_WEB ? `${process.env.TROUPE_WEB}-results` : 'test-results',
  timeout: 60_000,
  expect: { timeout: 10_000 },
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only the second time is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
  projects: [
    { name: 'browser', testIgnore: 'window.spec.ts' },
    { name: 'window', testMatch: 'window.spec.ts' },
    // Measures and prints, and is no part of the tests.
    { name: 'bench', testMatch: '*.bench.ts', timeout: 300_000, retries: 0 },
  ],
  use: {
    viewport: { width: 1360, height: 860 },
    actionTimeout: 10_000,
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? onPath('chromium'),
      args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-pings'],
    },
  },
})
