// What the benchmarks share: the shaders to run, timing, and the table.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import { root } from '../scripts/shell.mjs';

/** @typedef {{ file: string, name: string, source: string }} Shader */

export const COMPILER = process.env.SHADERSCOPE ?? path.join(root, 'target/release/shaderscope');

/** @param {string} name */
export function scratch(name) {
  const folder = path.join(root, 'target/bench');
  mkdirSync(folder, { recursive: true });
  return path.join(folder, name);
}

/**
 * @param {string[]} folders
 * @param {RegExp} pattern
 * @returns {Shader[]}
 */
export function readShaders(folders, pattern) {
  return folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => ({ name, file: path.resolve(folder, name) }))
      .map((shader) => ({ ...shader, source: new TextDecoder().decode(readFileSync(shader.file)) })),
  );
}

/**
 * The fragment of a share link to a project file's JSON.
 * @param {{ shaderscope: number }} stored
 */
export const fragmentOf = (stored) =>
  `#v${stored.shaderscope}.${deflateSync(JSON.stringify(stored)).toString('base64url')}`;

/**
 * The least of a few timings in milliseconds, or nothing where the work fails.
 * @param {() => unknown} work
 */
export async function bestTime(work, rounds = 3) {
  let best = Number.POSITIVE_INFINITY;
  try {
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      await work();
      best = Math.min(best, performance.now() - start);
    }
    return best;
  } catch {
    return undefined;
  }
}

/**
 * Runs a program quietly, and gives what it wrote to standard error.
 * @param {string} program
 * @param {string[]} args
 */
export function execute(program, ...args) {
  const { status, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
  return stderr;
}

/**
 * The time of some programs in a row, less what it costs to start them. It gives nothing where one fails.
 * @param {[string, ...string[]][]} commands
 */
export async function timeOfProcesses(...commands) {
  const start = (await bestTime(() => execute('true'))) ?? 0;
  const total = await bestTime(() => commands.map((command) => execute(...command)));
  return total && total - commands.length * start;
}

/**
 * @param {number[]} values
 * @param {number} share
 */
export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? Number.NaN;

/** @param {number} value */
export const rounded = (value) => Number(value.toPrecision(3));

/** Our times beside a peer's, shader by shader. */
export class Comparison {
  /** @type {Map<string, { ours: number, peer: number }[]>} */
  #rows = new Map();

  /**
   * A shader that either side fails on is left out.
   * @param {string} row
   * @param {number | undefined} ours
   * @param {number | undefined} peer
   */
  add(row, ours, peer) {
    if (ours && peer) this.#rows.set(row, [...(this.#rows.get(row) ?? []), { ours, peer }]);
  }

  print() {
    const rows = [...this.#rows].map(([row, pairs]) => {
      const [ours, peer] = [pairs.map((pair) => pair.ours), pairs.map((pair) => pair.peer)];
      const ratios = pairs.map((pair) => pair.peer / pair.ours);
      const figures = {
        shaders: pairs.length,
        'our ms': quantile(ours, 0.5),
        'our p95': quantile(ours, 0.95),
        'peer ms': quantile(peer, 0.5),
        'peer p95': quantile(peer, 0.95),
        'times as fast': Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length),
        p5: quantile(ratios, 0.05),
      };
      return [
        row,
        Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, rounded(value)])),
      ];
    });
    console.table(Object.fromEntries(rows));
  }
}
