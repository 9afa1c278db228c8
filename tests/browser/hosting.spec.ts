// The built site on a host of its own.
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { serve } from '../../bin/serve.mjs';
import { expect, linkTo, project, test, toy } from './support';

test.use({ serviceWorkers: 'allow' });

test('an update shows at once, though the site is in a folder named `assets`', async ({ page }, testInfo) => {
  const site = testInfo.outputPath('site');
  cpSync('target/site', site, { recursive: true });
  const server = serve({ '/assets/playground/': site }, 0);
  try {
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    await page.goto(`http://127.0.0.1:${port}/assets/playground/${linkTo(project(toy('vec4(1)')))}`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);

    const index = readFileSync(`${site}/index.html`, 'utf8');
    writeFileSync(`${site}/index.html`, index.replace('<html', '<html data-edition="second"'));
    await page.reload();
    await expect(page.locator('html')).toHaveAttribute('data-edition', 'second');
  } finally {
    server.close().closeAllConnections();
  }
});

test('Help opens the manual and its keys, offline too, in the chosen theme', async ({ page, context }) => {
  const server = serve({ '/': 'target/site' }, 0);
  try {
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    await page.addInitScript(() => {
      localStorage['shaderscope.settings.v1'] = '{"theme":"dark"}';
    });
    await page.goto(`http://127.0.0.1:${port}/${linkTo(project(toy('vec4(1)')))}`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
  } finally {
    server.close().closeAllConnections();
  }
  const [manual] = await Promise.all([
    context.waitForEvent('page'),
    page.getByRole('link', { name: 'Help' }).click(),
  ]);
  await expect(manual.getByRole('heading', { level: 1 })).toHaveText('Using the playground');
  await manual.getByRole('navigation').getByRole('link', { name: 'Keys', exact: true }).click();
  await expect(manual.getByRole('row', { name: /^F12/ })).toContainText('definition');
  await expect(manual.locator('html')).toHaveCSS('color-scheme', 'dark');
});
