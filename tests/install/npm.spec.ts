// The npm package, installed in an empty folder and used as docs/guide.md says.
import type { Page } from '@playwright/test';
import { root } from '../../scripts/shell.mjs';
import { expect, GREEN, linkTo, preview, project, shows, test, toy } from '../browser/support';
import { Folder, REPOSITORY, run } from './folder';

/** Beside the port of the browser tests. */
const PORT = String(Number(process.env.TEST_PORT ?? 4719) + 100);
const VITE_ADDRESS = ['--host', '127.0.0.1', '--port', PORT];

const SOURCES: Record<string, (folder: Folder) => string> = {
  'npm pack': (folder) => {
    const printed = run(root, 'npm', 'pack', '--pack-destination', folder.path);
    return `./${printed.trim().split('\n').at(-1)}`;
  },
  'a git address': () => `git+${REPOSITORY}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  test.describe(`from ${name}`, () => {
    test.describe.configure({ mode: 'serial' });
    let folder: Folder;
    test.beforeAll(() => {
      folder = new Folder();
      folder.run('npm', 'install', '--prefer-offline', '--no-audit', source(folder));
    });
    test.afterEach(() => folder.stopServers());
    test.afterAll(() => folder.remove());

    test('compile() runs in Node, where the embed can be imported too', () => {
      expect(folder.run('node', 'node.js')).toMatch(/@fragment.*@compute/s);
    });

    test('the licences come with it', () => {
      const text = (file: string) => String(folder.read(`node_modules/shaderscope/${file}`));
      expect(text('LICENSE-MIT')).toBe(text('dist/licenses/LICENSE-MIT'));
      expect(text('dist/licenses/rust.md')).toContain('## naga');
      for (const name of ['preact', '@codemirror/view', '@dagrejs/dagre', 'diff']) {
        expect(text('dist/licenses/javascript.md')).toContain(`## ${name} `);
      }
    });

    test('npx shaderscope-playground serves the page', async ({ page }) => {
      const address = await folder.serve('shaderscope-playground', PORT);
      await page.goto(address + linkTo(project(toy('vec4(0, 1, 0, 1)'))));
      await shows(preview(page), GREEN);
    });

    // Both ways give the same files.
    if (name !== 'npm pack') return;

    test('its types resolve for Node and for a bundler', () => {
      folder.run('npx', '--no', '--', 'tsc', '--module', 'nodenext');
      folder.run('npx', '--no', '--', 'tsc', '--module', 'preserve');
    });

    for (const version of [8, 7]) {
      test(`a build by Vite ${version} has compile(), the plugin and the embed`, async ({ page }) => {
        folder.run('npm', 'install', '--prefer-offline', '--no-audit', '--save-dev', `vite@${version}`);
        folder.write('sky.glsl', toy('vec4(0, 1, 0, 1)'));
        folder.run('npx', '--no', '--', 'vite', 'build');
        await page.goto(await folder.serve('vite', 'preview', ...VITE_ADDRESS));
        await expectApp(page);
      });

      test(`Vite ${version}’s dev server has them too, and follows edits to a shader`, async ({ page }) => {
        await page.goto(await folder.serve('vite', ...VITE_ADDRESS));
        await expectApp(page);
        folder.write('sky.glsl', toy('vec4(0.625)'));
        await expect(page.locator('#imported')).toContainText('0.625');
        folder.write('sky.glsl', toy('missing'));
        await expect(page.locator('vite-error-overlay .message')).toContainText(
          'no variable named `missing`',
        );
      });
    }
  });
}

async function expectApp(page: Page): Promise<void> {
  await expect(page.locator('#imported')).toContainText('@fragment');
  await expect(page.locator('#compiled')).toContainText('@compute');
  await expect(page.locator('#pixel')).toHaveText('0,255,0,255');
}
