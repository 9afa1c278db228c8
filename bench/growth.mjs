// How time and peak memory grow with ten times the source, and what the largest shader takes. Needs GNU time.
import { writeFileSync } from 'node:fs';
import { bestTime, COMPILER, execute, rounded, scratch } from './support.mjs';

/**
 * @param {number} count
 * @param {(index: number) => string} piece
 */
const repeat = (count, piece) => Array.from({ length: count }, (_, index) => piece(index)).join('\n');

/** @param {string} body */
const main = (body) => `void mainImage(out vec4 color, vec2 p) { float x = p.x;\n${body}\ncolor = vec4(x); }`;

/** @param {string} name */
const helper = (name) =>
  `float ${name}(vec2 p, float x) { if (x > p.y) return x * 0.5; for (int i = 0; i < iFrame; i++) x = sin(x + p.x); return x; }`;

/** @type {Record<string, (count: number) => string>} */
const SHAPES = {
  'more functions': (count) =>
    repeat(count, (i) => helper(`f${i}`)) + main(repeat(count, (i) => `x += f${i}(p, x);`)),
  'one longer function': (count) =>
    main(
      repeat(count, (i) => `float v${i} = sin(x * ${i}.5); if (v${i} > p.y) x += v${i}; else x = cos(x);`),
    ),
  'more call sites': (count) => helper('f') + main(repeat(count, (i) => `x += f(p, x * ${i}.5);`)),
  'a longer else-if chain': (count) =>
    main(`${repeat(count, (i) => `if (p.y < ${i}.5) x = sin(x * ${i}.5); else`)} x = 0.;`),
};

/**
 * @param {string} file
 * @param {string} emit
 */
async function measure(file, emit) {
  const command = ['compile', file, '--emit', emit, '-o', scratch('out')];
  const kilobytes = Number(
    execute('time', '-f', '%M', COMPILER, ...command)
      .trim()
      .split('\n')
      .at(-1),
  );
  return {
    ms: (await bestTime(() => execute(COMPILER, ...command), 5)) ?? Number.NaN,
    megabytes: kilobytes / 1000,
  };
}

/** @param {import('./support.mjs').Shader[]} shaders */
export async function growth(shaders) {
  /** @type {Record<string, Record<string, number>>} */
  const rows = {};
  for (const [shape, sourceOf] of Object.entries(SHAPES)) {
    for (const emit of ['spirv', 'wgsl']) {
      /** @param {number} count */
      const at = (count) => {
        writeFileSync(scratch('grown.glsl'), sourceOf(count));
        return measure(scratch('grown.glsl'), emit);
      };
      const [small, large] = [await at(500), await at(5000)];
      rows[`${shape}, ${emit}`] = {
        'ms at 500': rounded(small.ms),
        'ms at 5,000': rounded(large.ms),
        'times the time': rounded(large.ms / small.ms),
        'times the memory': rounded(large.megabytes / small.megabytes),
      };
    }
  }
  console.table(rows);
  const [largest] = shaders.toSorted((a, b) => b.source.length - a.source.length);
  for (const emit of largest ? ['spirv', 'wgsl'] : []) {
    const { ms, megabytes } = await measure(largest?.file ?? '', emit);
    console.log(`${largest?.name} to ${emit}: ${rounded(ms)} ms, ${rounded(megabytes)} MB`);
  }
}
