// Draws the gallery's thumbnails, with the project's own compiler and renderer.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { createServer } from 'vite';
import { findChromium, WEBGPU_FLAGS } from './chromium.mjs';
import { root } from './shell.mjs';

const folder = path.join(root, 'web/examples/thumbnails');
const server = await (await createServer({ server: { host: '127.0.0.1' } })).listen();
const browser = await chromium.launch({ executablePath: findChromium(), args: WEBGPU_FLAGS });
try {
  const page = await browser.newPage();
  await page.goto(`${server.resolvedUrls?.local[0]}frame.html`);
  /** @type {[id: string, base64: string][]} */
  const pictures = await page.evaluate(
    "import('/tools/thumbnails.ts').then((module) => module.drawThumbnails())",
  );
  mkdirSync(folder, { recursive: true });
  for (const [id, base64] of pictures) writeFileSync(path.join(folder, `${id}.webp`), base64, 'base64');
} finally {
  await browser.close();
  await server.close();
}
