// The licences of the Rust crates in the wasm, which must ship with it. Vite lists those of the JavaScript.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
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

/** @param {string} file */
export function writeRustLicenses(file) {
  const sections = shippedCrates().map(({ name, version, license, manifest_path }) => {
    const folder = path.dirname(manifest_path);
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[sc]e|copying|notice)/i.test(entry.name))
      .map((entry) => readFileSync(path.join(folder, entry.name), 'utf8'));
    return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  writeFileSync(path.join(root, file), `# Rust crates in the compiler\n\n${sections.join('\n\n')}`);
}
