// The licences that ship with the site: ours, and those of the crates and npm packages in it.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fail, output, root } from './shell.mjs';
import { WASM_TARGET, wasmToolchain } from './toolchain.mjs';
import { PACKAGES } from './wasm.mjs';

/** @typedef {{ name: string, version: string, license: string, source: string | null, manifest_path: string }} Crate */

/** @returns {Crate[]} */
function shippedCrates() {
  const options = { env: wasmToolchain(), maxBuffer: 1 << 28 };
  /** @param {string[]} args */
  const cargo = (...args) => output(['cargo', ...args], options) ?? fail(`Failed: cargo ${args.join(' ')}`);
  const roots = PACKAGES.flatMap((name) => ['-p', name]);
  const tree = cargo(
    'tree',
    ...roots,
    '--target',
    WASM_TARGET,
    '--edges',
    'normal,no-proc-macro',
    '--prefix',
    'none',
  );
  const used = new Set(tree.match(/^\S+ v\S+/gm));
  /** @type {{ packages: Crate[] }} */
  const { packages } = JSON.parse(
    cargo('metadata', '--format-version', '1', '--filter-platform', WASM_TARGET),
  );
  return packages.filter(({ name, version, source }) => source && used.has(`${name} v${version}`));
}

/**
 * @param {string} folder of a crate or an npm package
 * @param {{ name: string, version: string, license: string }} manifest
 */
function section(folder, { name, version, license }) {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[sc]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(path.join(folder, entry.name), 'utf8'));
  return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
}

function rustLicenses() {
  const sections = shippedCrates().map((crate) => section(path.dirname(crate.manifest_path), crate));
  return ['# Rust crates in the compiler', ...sections].join('\n\n');
}

/** @param {string[]} files all that went into a bundle */
export function javaScriptLicenses(files) {
  const folders = new Set(
    files.flatMap((file) => /^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
  );
  const sections = [...folders]
    .sort()
    .map((folder) => section(folder, JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))));
  return ['# npm packages in the page', ...sections].join('\n\n');
}

/** @param {string} folder */
export function writeLicenses(folder) {
  writeFileSync(path.join(root, folder, 'rust.md'), rustLicenses());
  for (const name of ['LICENSE-MIT', 'LICENSE-APACHE']) {
    copyFileSync(path.join(root, name), path.join(root, folder, name));
  }
}
