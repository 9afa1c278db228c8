// Builds the compiler as wasm, with its JavaScript bindings, into web/compiler/wasm.
import path from 'node:path';
import { run, which } from './shell.mjs';
import { WASM_TARGET, wasmToolchain } from './toolchain.mjs';

/** Each is built alone, so that Cargo does not give one the features of another. */
export const PACKAGES = ['shaderscope-wasm', 'shaderscope-wasm-full'];
/** Apart from `target/debug`, because the wasm toolchain may be another version of Rust. */
const TARGET_FOLDER = 'target/wasm';

/** @param {'quick' | 'small'} kind quick to build, or small to download */
export function buildWasm(kind) {
  const env = wasmToolchain();
  const profile = `wasm-${kind}`;
  const options = ['--target', WASM_TARGET, '--profile', profile, '--target-dir', TARGET_FOLDER];
  for (const name of PACKAGES) run(['cargo', 'build', '-p', name, ...options], { env });

  const folder = path.join(TARGET_FOLDER, WASM_TARGET, profile);
  const modules = PACKAGES.map((name) => path.join(folder, `${name.replaceAll('-', '_')}.wasm`));
  const host = { env: which('cargo') ? process.env : env };
  run(['cargo', 'run', '-q', '-p', 'xtask', '--', kind, 'web/compiler/wasm', ...modules], host);
}
