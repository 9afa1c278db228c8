import { defineConfig } from '@playwright/test';
import { findChromium, WEBGPU_FLAGS } from './scripts/chromium.mjs';

const port = Number(process.env.TEST_PORT ?? 4719);
const baseURL = `http://127.0.0.1:${port}/some/path/`;
const executablePath = findChromium();
const FAKE_DEVICES = ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'];
/** These run in each browser, on each API. The page's own tests run in Chromium, on WebGPU. */
const RENDERER_TESTS = [
  'render.spec.ts',
  'channels.spec.ts',
  'device.spec.ts',
  'shaders.spec.ts',
  'hosted.spec.ts',
  'tuning.spec.ts',
];

export default defineConfig<object, { isFirefox: boolean; api: 'WebGPU' | 'WebGL2' }>({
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
  // A test's tag says what it needs: @webgpu, @chromium or @firefox. `npm run check` runs those with @smoke.
  projects: [
    {
      name: 'webgpu',
      grepInvert: /@firefox/,
      use: { launchOptions: { executablePath, args: [...WEBGPU_FLAGS, ...FAKE_DEVICES] } },
    },
    // Without the flags there is no adapter.
    {
      name: 'webgl2',
      testMatch: RENDERER_TESTS,
      grepInvert: /@webgpu|@firefox/,
      use: { api: 'WebGL2', launchOptions: { executablePath, args: FAKE_DEVICES } },
    },
    {
      name: 'firefox',
      testMatch: RENDERER_TESTS,
      grepInvert: /@chromium/,
      use: { isFirefox: true, launchOptions: { executablePath } },
    },
    {
      name: 'firefox-webgl2',
      testMatch: RENDERER_TESTS,
      grepInvert: /@webgpu|@chromium/,
      use: { isFirefox: true, api: 'WebGL2', launchOptions: { executablePath } },
    },
  ],
  webServer: {
    command: `npx vite build --logLevel warn --outDir ../target/site && node tests/browser/server.mjs ${port}`,
    url: baseURL,
    timeout: 300_000,
  },
});
