// What each benchmark in a browser starts with: its files on a local server, and Chromium.
import { once } from 'node:events';
import { chromium } from '@playwright/test';
import { serve } from '../bin/serve.mjs';
import { findChromium, WEBGPU_FLAGS } from '../scripts/chromium.mjs';

/**
 * Gives the site's address. Its server does not keep the process alive. WebGPU is only for secure origins, of which
 * loopback is one.
 * @param {Record<string, string>} folders by the start of their addresses
 */
export async function openSite(folders) {
  const server = serve(folders, 0).unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

/** It has a new profile, so that no earlier run's shaders are in its cache. */
export const launchChromium = (args = WEBGPU_FLAGS) =>
  chromium.launch({ executablePath: findChromium(), args });
