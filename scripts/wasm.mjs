// Builds the compiler as wasm, with its JavaScript bindings, into web/compiler/wasm.
import path from 'node:path';
import { run, tool, which } from './shell.mjs';
import { WASM_TARGET, wasmToolchain } from './toolchain.mjs';

/** Each is built alone, so that Cargo does not give one the features of another. */
export const PACKAGES = ['shaderscope-wasm', 'shaderscope-wasm-full'];
/** Apart from `target/debug`, because the wasm toolchain may be another version of Rust. */
const TARGET_FOLDER = 'target/wasm';
const OUT = 'web/compiler/wasm';

/**
 * wasm-opt's passes that help a compressed download. Its `-Oz` makes the file smaller but the gzipped file larger.
 * Most of the gain is from the order by name, which puts the copies of a generic function side by side.
 */
const SHRINKING = [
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

/** @param {'quick' | 'small'} kind quick to build, or small to download */
export function buildWasm(kind) {
  const env = wasmToolchain();
  const profile = `wasm-${kind}`;
  const options = ['--target', WASM_TARGET, '--profile', profile, '--target-dir', TARGET_FOLDER];
  for (const name of PACKAGES) run(['cargo', 'build', '-p', name, ...options], { env });

  const folder = path.join(TARGET_FOLDER, WASM_TARGET, profile);
  const stems = PACKAGES.map((name) => name.replaceAll('-', '_'));
  const modules = stems.map((stem) => path.join(folder, `${stem}.wasm`));
  const host = { env: which('cargo') ? process.env : env };
  run(['cargo', 'run', '-q', '-p', 'xtask', '--', OUT, ...modules], host);
  if (kind === 'quick') return;

  // This also drops the names of functions, which only a stack trace needs.
  for (const stem of stems) {
    const file = path.join(OUT, `${stem}_bg.wasm`);
    run(tool('wasm-opt', file, ...SHRINKING, '-o', file));
  }
}
