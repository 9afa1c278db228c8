import { defineConfig } from '@playwright/test';
import browserTests from '../../playwright.config';

export default defineConfig({
  outputDir: '../../target/install-tests',
  // The cargo tests and the npm tests side by side.
  workers: 2,
  // An install builds the compiler.
  timeout: 40 * 60_000,
  expect: browserTests.expect,
  reporter: browserTests.reporter,
  use: { ...browserTests.use, ...browserTests.projects?.[0]?.use, baseURL: undefined },
});
