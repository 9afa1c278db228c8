// What the scripts of package.json do, each with its own set-up.
import { cpSync, statSync } from 'node:fs';
import path from 'node:path';
import { addExtensions } from './declarations.mjs';
import { writeLicenses } from './licenses.mjs';
import { requireOracles } from './oracles.mjs';
import { fail, npm, root, run, tool } from './shell.mjs';
import { check, requireChromium, test } from './tests.mjs';
import { buildWasm } from './wasm.mjs';

/** @param {string} file */
const modified = (file) => statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function installPackages() {
  const installed = modified('node_modules/.package-lock.json');
  if (installed < modified('package-lock.json')) run(npm('ci', '--include=dev', '--ignore-scripts'));
}

/** `SHADERSCOPE_WASM` names a folder of modules that are built already, which spares the slow build. */
function packageWasm() {
  const [built, wanted] = [process.env.SHADERSCOPE_WASM, path.join(root, 'web/compiler/wasm')];
  if (!built) buildWasm('shipped');
  else if (path.resolve(built) !== wanted) cpSync(built, wanted, { recursive: true });
}

function build() {
  packageWasm();
  run(tool('vite', 'build'));
  run(tool('tsc', '-p', 'tsconfig.package.json'));
  addExtensions('dist/types');
  writeLicenses('dist/licenses');
}

/** @type {Record<string, (args: string[]) => void>} */
const TASKS = {
  wasm: () => buildWasm('quick'),

  start(args) {
    buildWasm('quick');
    run(tool('vite', ...args));
  },

  build,

  bench(args) {
    requireOracles();
    run(['cargo', 'build', '--release']);
    build();
    run([process.execPath, 'bench/main.mjs', ...args]);
  },

  thumbnails() {
    buildWasm('quick');
    run([process.execPath, 'scripts/thumbnails.mjs']);
  },

  install(args) {
    requireChromium();
    run(tool('playwright', 'test', '--config', 'tests/install', ...args));
  },

  check,

  test,
};

const [name = '', ...args] = process.argv.slice(2);
const task = TASKS[name] ?? fail(`Usage: tasks.mjs ${Object.keys(TASKS).join('|')}`);
installPackages();
task(args);
