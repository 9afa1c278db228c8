// The hosts' own npm packages, bundled for a page. They are kept in the user's cache folder, because they bring
// hundreds of packages that nothing else here needs.
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'vite';
import { prefix } from '../../scripts/conda.mjs';
import { root, run } from '../../scripts/shell.mjs';

const VERSIONS = { 'interactive-shader-format': '2.9.0', p5: '1.11.13', 'gl-transition': '1.13.0' };

/** @returns {Promise<string>} a script that defines `drawInHost` */
export async function hostScript() {
  const folder = prefix(`hosts-${Object.values(VERSIONS).join('-')}`);
  const done = path.join(folder, 'installed');
  if (!existsSync(done)) {
    const packages = Object.entries(VERSIONS).map((entry) => entry.join('@'));
    run(['npm', 'install', '--silent', '--no-audit', '--ignore-scripts', '--prefix', folder, ...packages]);
    writeFileSync(done, '');
  }
  const alias = Object.keys(VERSIONS).map((name) => ({
    find: name,
    replacement: path.join(folder, 'node_modules', name),
  }));
  const input = path.join(root, 'bench/hosts/in-hosts.js');
  const { output } = /** @type {import('vite').Rolldown.RolldownOutput} */ (
    await build({
      configFile: false,
      logLevel: 'error',
      resolve: { alias },
      define: { global: 'globalThis' },
      build: { write: false, minify: false, rolldownOptions: { input, output: { format: 'iife' } } },
    })
  );
  return output[0].code;
}
