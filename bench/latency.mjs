// Source to WGSL as wasm: the built package with its optimizer on, against glslang and Tint with none.
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run } from '../scripts/shell.mjs';
import { bestTime, Comparison, scratch } from './support.mjs';
import { forVulkan } from './wrappers.mjs';

/** Too large to be development dependencies. Babylon.js is where Tint is published as wasm. */
const PEERS = ['@webgpu/glslang@0.0.15', '@babylonjs/core@9'];

/** @returns {Promise<(source: string) => void>} */
async function loadPeers() {
  const tint = scratch('node_modules/@babylonjs/core/assets/twgsl/twgsl');
  if (!existsSync(`${tint}.js`)) run(['npm', 'install', '--silent', '--prefix', scratch(''), ...PEERS]);
  copyFileSync(`${tint}.js`, `${tint}.cjs`);
  const load = createRequire(scratch('peers.cjs'));
  const glslang = load('@webgpu/glslang')();
  // Its loader takes an address to fetch, and Node's `fetch` reads no files.
  const address = `data:application/octet-stream;base64,${readFileSync(`${tint}.wasm`, 'base64')}`;
  const converter = await load(`${tint}.cjs`)(address);
  return (source) => {
    const wgsl = converter.convertSpirV2WGSL(glslang.compileGLSL(forVulkan(source), 'fragment', false));
    if (!wgsl.includes('@fragment')) throw new Error(wgsl);
  };
}

/** @param {import('./support.mjs').Shader[]} shaders */
export async function latency(shaders) {
  /** @type {typeof import('../web/compiler/compile')} */
  const { compile } = await import(pathToFileURL(path.join(root, 'dist/compile.js')).href);
  const comparison = new Comparison();
  let peers = await loadPeers();
  for (const { source } of shaders) {
    const peer = await bestTime(() => peers(source));
    // After a failure, Tint's instance is of no more use.
    if (!peer) peers = await loadPeers();
    comparison.add('compile() against glslang + Tint', await bestTime(() => compile(source)), peer);
  }
  comparison.print();
}
