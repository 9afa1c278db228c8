import { defineConfig } from '@playwright/test';
import { findChromium, WEBGPU_FLAGS } from './scripts/chromium.mjs';

const port = Number(process.env.TEST_PORT ?? 4719);
const baseURL = `http://127.0.0.1:${port}/some/path/`;
const executablePath = findChromium();
const FAKE_DEVICES = ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'];

export default defineConfig({
  testDir: 'tests/browser',
  outputDir: 'target/browser-tests',
  // The software GPU uses every core.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    baseURL,
    viewport: { width: 1000, height: 640 },
    serviceWorkers: 'block',
    channel: executablePath ? undefined : 'chromium',
  },
  projects: [
    { name: 'webgpu', use: { launchOptions: { executablePath, args: [...WEBGPU_FLAGS, ...FAKE_DEVICES] } } },
    // Without the flags there is no adapter, so the renderer's own tests run again on WebGL2.
    {
      name: 'webgl2',
      testMatch: 'render.spec.ts',
      grepInvert: /@webgpu/,
      use: { launchOptions: { executablePath } },
    },
  ],
  webServer: {
    command: `npx vite build --logLevel warn --outDir ../target/site && node tests/browser/server.mjs ${port}`,
    url: baseURL,
    timeout: 300_000,
  },
});
