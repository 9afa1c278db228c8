// Drives Firefox as it is released. Playwright needs a build of its own, so this goes through Puppeteer.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import puppeteer from 'puppeteer-core';
import { findFirefox, lacksDisplay } from '../../scripts/firefox.mjs';
import { forbidFallback } from './mocks';

/** What a test can do in either browser. Playwright's `Page` is one. */
export interface Tab {
  goto(address: string): Promise<unknown>;
  evaluate<Result, Argument>(
    run: (argument: Argument) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>>;
  screenshot(): Promise<Buffer>;
}

export interface Firefox {
  /** Opens a tab for as long as `use` takes, and gives the errors that nothing in it caught. */
  withTab(baseUrl: string, use: (tab: Tab) => Promise<void>): Promise<string[]>;
  close(): Promise<void>;
}

const PREFERENCES = {
  // Software drivers are on the lists of those that Firefox will not use.
  'gfx.webgpu.ignore-blocklist': true,
  'webgl.force-enabled': true,
  'media.navigator.streams.fake': true,
  'media.navigator.permission.disabled': true,
  // Nothing but the tests' own server is to be reached.
  'network.proxy.type': 0,
  'network.dns.disabled': true,
};

async function startDisplay(): Promise<{ name: string; stop(): void }> {
  // Xvfb picks a free number, and prints it when it is ready.
  const options = ['-displayfd', '1', '-noreset', '-nolisten', 'tcp', '-screen', '0', '1280x800x24'];
  const server = spawn('Xvfb', options, { stdio: ['ignore', 'pipe', 'ignore'] });
  const stop = () => void server.kill();
  process.once('exit', stop);
  const [number] = await once(server.stdout, 'data');
  return { name: `:${String(number).trim()}`, stop };
}

export async function launchFirefox(hasWebGpu: boolean): Promise<Firefox> {
  const display = lacksDisplay() ? await startDisplay() : undefined;
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    headless: !display,
    env: display ? { ...process.env, DISPLAY: display.name } : process.env,
    extraPrefsFirefox: { ...PREFERENCES, 'dom.webgpu.enabled': hasWebGpu },
    defaultViewport: { width: 400, height: 300 },
  });

  return {
    async withTab(baseUrl, use) {
      const page = await browser.newPage();
      const errors: string[] = [];
      page.on('pageerror', (error) => errors.push(String(error)));
      if (hasWebGpu) await page.evaluateOnNewDocument(forbidFallback);
      await use({
        goto: (address) => page.goto(new URL(address, baseUrl).href),
        evaluate: page.evaluate.bind(page) as Tab['evaluate'],
        screenshot: async () => Buffer.from(await page.screenshot()),
      });
      await page.close();
      return errors;
    },

    async close() {
      await browser.close();
      display?.stop();
    },
  };
}
