// What the scripts of package.json do, each with its own set-up.
import { cpSync, statSync } from 'node:fs';
import path from 'node:path';
import { findChromium } from './chromium.mjs';
import { addExtensions } from './declarations.mjs';
import { requireFirefox } from './firefox.mjs';
import { writeLicenses } from './licenses.mjs';
import { requireOracles } from './oracles.mjs';
import { attempt, fail, output, root, run } from './shell.mjs';
import { buildWasm } from './wasm.mjs';

/** @param {string} file */
const modified = (file) => statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @param {string[]} args */
function npm(...args) {
  const script = process.env.npm_execpath;
  return script ? [process.execPath, script, ...args] : ['npm', ...args];
}

/** @param {string[]} args a program from node_modules, and its arguments */
const tool = (...args) => npm('exec', '--no', '--', ...args);

function installPackages() {
  const installed = modified('node_modules/.package-lock.json');
  if (installed < modified('package-lock.json')) run(npm('ci', '--include=dev', '--ignore-scripts'));
}

function requireTestTools() {
  if (!output(['cargo', 'fmt', '--version']) || !output(['cargo', 'clippy', '--version'])) {
    fail('The tests need Rust with rustfmt and clippy: rustup component add rustfmt clippy');
  }
  if (!findChromium() && !attempt(tool('playwright', 'install', 'chromium'))) {
    fail('The tests need Chromium. Install it, or set CHROMIUM to the path of its program.');
  }
}

/** `SHADERSCOPE_WASM` names a folder of modules that are built already, which spares the slow build. */
function packageWasm() {
  const [built, wanted] = [process.env.SHADERSCOPE_WASM, path.join(root, 'web/compiler/wasm')];
  if (!built) buildWasm('small');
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
    requireTestTools();
    run(tool('playwright', 'test', '--config', 'tests/install', ...args));
  },

  test() {
    requireTestTools();
    requireFirefox();
    requireOracles();
    run(['cargo', 'fmt', '--all', '--check']);
    run(tool('biome', 'check', '--error-on-warnings'));
    run(['cargo', 'clippy', '--workspace', '--all-targets', '--', '-D', 'warnings']);
    run(['cargo', 'test', '--workspace']);
    buildWasm('quick');
    run(tool('tsc'));
    run(tool('vitest', 'run'));
    run(tool('playwright', 'test'));
  },
};

const [name = '', ...args] = process.argv.slice(2);
const task = TASKS[name] ?? fail(`Usage: tasks.mjs ${Object.keys(TASKS).join('|')}`);
installPackages();
task(args);
