// Measures the release builds side by side with their peers. docs/performance.md has the method.
import { parseArgs } from 'node:util';
import { fail } from '../scripts/shell.mjs';
import { completion } from './completion.mjs';
import { edits } from './edits.mjs';
import { frames } from './frames.mjs';
import { growth } from './growth.mjs';
import { hlsl } from './hlsl.mjs';
import { latency } from './latency.mjs';
import { processes } from './processes.mjs';
import { raster } from './raster.mjs';
import { start } from './start.mjs';
import { readShaders } from './support.mjs';

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, every: { type: 'string', default: '1' } },
});
/** @param {RegExp} pattern */
const sample = (pattern) =>
  readShaders(folders, pattern).filter((_, index) => index % Number(values.every) === 0);
const shadertoy = sample(/\.glsl$/i).filter(({ source }) => source.includes('mainImage'));

const SECTIONS = [
  { measure: processes, shaders: shadertoy },
  { measure: latency, shaders: shadertoy },
  { measure: start, shaders: shadertoy },
  { measure: growth, shaders: shadertoy },
  { measure: completion, shaders: shadertoy },
  { measure: edits, shaders: shadertoy },
  { measure: frames, shaders: shadertoy },
  { measure: hlsl, shaders: sample(/\.hlsl$/i) },
  { measure: raster, shaders: sample(/\.(sksl|agsl)$/i) },
];
const chosen = SECTIONS.filter(
  ({ measure, shaders }) => shaders.length > 0 && (values.only ?? measure.name) === measure.name,
);
if (chosen.length === 0) {
  const names = SECTIONS.map(({ measure }) => measure.name).join('|');
  fail(
    `Usage: npm run bench -- FOLDER... [--only ${names}] [--every N]\nThe folders hold Shadertoy, HLSL or SkSL shaders.`,
  );
}
for (const { measure, shaders } of chosen) {
  console.log(`\n${measure.name}`);
  await measure(shaders);
}
