// Builds the compiler as wasm, with its JavaScript bindings, into web/compiler/wasm.
import path from 'node:path';
import { run, tool, which } from './shell.mjs';
import { WASM_TARGET, wasmToolchain } from './toolchain.mjs';

/** The profile that each module ships in. Each is built alone, or Cargo would give it the features of another. */
const PROFILES = {
  'shaderscope-wasm': 'wasm-small',
  'shaderscope-wasm-full': 'wasm-fast',
  'shaderscope-wasm-webgl': 'wasm-fast',
};
export const PACKAGES = Object.keys(PROFILES);
/** Apart from `target/debug`, because the wasm toolchain may be another version of Rust. */
const TARGET_FOLDER = 'target/wasm';
const OUT = 'web/compiler/wasm';

/**
 * wasm-opt's passes that help a compressed download. Its `-Oz` makes the file smaller but the gzipped file larger.
 * Most of the gain is from the order by name, which puts the copies of a generic function side by side.
 */
const SHRINKING = [
  // The first few remove what only led to a trap, and the arguments that were passed for it.
  ...['--inlining', '--flexible-inline-max-function-size=0', '--one-caller-inline-max-function-size=0'],
  ...['--dce', '--dae', '--vacuum', '--dae', '--remove-unused-module-elements'],
  '--simplify-locals',
  '--coalesce-locals',
  '--reorder-locals',
  '--vacuum',
  '--optimize-instructions',
  '--remove-unused-brs',
  '--merge-blocks',
  '--rse',
  '--vacuum',
  '--optimize-instructions',
  '--duplicate-function-elimination',
  '--reorder-functions-by-name',
];

/** @param {'quick' | 'shipped'} kind quick to build, or as users get it */
export function buildWasm(kind) {
  const env = wasmToolchain();
  const modules = [];
  for (const [name, shipped] of Object.entries(PROFILES)) {
    const profile = kind === 'quick' ? 'wasm-quick' : shipped;
    const options = ['--target', WASM_TARGET, '--profile', profile, '--target-dir', TARGET_FOLDER];
    run(['cargo', 'build', '-p', name, ...options], { env });
    modules.push(path.join(TARGET_FOLDER, WASM_TARGET, profile, `${name.replaceAll('-', '_')}.wasm`));
  }
  const host = { env: which('cargo') ? process.env : env };
  run(['cargo', 'run', '-q', '-p', 'xtask', '--', OUT, ...modules], host);
  if (kind === 'quick') return;

  // This also drops the names of functions, which only a stack trace needs.
  for (const module of modules) {
    const file = path.join(OUT, `${path.basename(module, '.wasm')}_bg.wasm`);
    run(tool('wasm-opt', file, ...SHRINKING, '-o', file));
  }
}
