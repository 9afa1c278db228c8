// Makes the declarations that tsc wrote fit for any user's settings.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './shell.mjs';

/**
 * The sources leave extensions out, as a bundler allows. Node's way of resolving needs them.
 * @param {string} folder
 */
export function addExtensions(folder) {
  for (const name of readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.d.ts')) continue;
    const file = path.join(root, folder, name);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/(from '\.[^']*)'/g, "$1.js'"));
  }
}
