// Finds or installs a Rust toolchain that can build for wasm32.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { condaInstall, condaPrograms } from './conda.mjs';
import { attempt, fail, output, which } from './shell.mjs';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST = '1.96.0';
const RUSTUP_TIME_LIMIT_MS = 120_000;

/** @param {NodeJS.ProcessEnv} env */
function buildsWasm(env) {
  const folder = output(['rustc', '--print', 'target-libdir', '--target', WASM_TARGET], { env });
  return folder !== undefined && existsSync(folder);
}

function condaToolchain() {
  const name = `rust-${CONDA_RUST}`;
  const env = { ...process.env, PATH: condaPrograms(name) + path.delimiter + process.env.PATH };
  if (!buildsWasm(env)) condaInstall(name, [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`]);
  return buildsWasm(env) ? env : undefined;
}

function rustupToolchain() {
  if (!which('rustup')) return undefined;
  attempt(['rustup', 'target', 'add', WASM_TARGET], { timeout: RUSTUP_TIME_LIMIT_MS });
  return buildsWasm(process.env) ? process.env : undefined;
}

/**
 * The environment in which `cargo` builds for wasm32.
 * @returns {NodeJS.ProcessEnv}
 */
export function wasmToolchain() {
  if (buildsWasm(process.env)) return process.env;
  return (
    condaToolchain() ??
    rustupToolchain() ??
    fail(`Shaderscope needs Rust with the ${WASM_TARGET} target.
Install Rust from https://rustup.rs, then run: rustup target add ${WASM_TARGET}`)
  );
}
