// HLSL to optimized SPIR-V as whole processes, less what it costs to start one. A peer that is not on PATH has no row.
import { COMPILER, Comparison, scratch, timeOfProcesses } from './support.mjs';

/** Slang's name for each stage in a file's name. glslang takes that as it is. */
const SLANG_STAGES = new Map([
  ['vert', 'vertex'],
  ['frag', 'fragment'],
  ['comp', 'compute'],
  ['geom', 'geometry'],
  ['tesc', 'hull'],
  ['tese', 'domain'],
]);

/** @param {import('./support.mjs').Shader[]} shaders named as `sky.frag.hlsl`, with the entry point `main` */
export async function hlsl(shaders) {
  const output = scratch('out.spv');
  const comparison = new Comparison();
  for (const { file, name } of shaders) {
    const stage = name.split('.').at(-2) ?? '';
    const slangStage = SLANG_STAGES.get(stage);
    if (!slangStage) continue;
    const ours = await timeOfProcesses([COMPILER, 'compile', file, '-O2', '--emit', 'spirv', '-o', output]);
    const khronos = await timeOfProcesses(
      ['glslang', '-D', '-V', '-Od', '-S', stage, '-e', 'main', '--amb', '--aml', file, '-o', output],
      ['spirv-opt', '-O', '--skip-validation', output, '-o', output],
    );
    // Slang's own optimizer is spirv-opt, which some of its packages lack. Without it Slang is only faster.
    const forSlang = [
      '-lang',
      'hlsl',
      file,
      '-entry',
      'main',
      '-stage',
      slangStage,
      '-target',
      'spirv',
      '-O0',
    ];
    const slang = await timeOfProcesses(['slangc', ...forSlang, '-o', output]);
    comparison.add('-O2 against glslang + spirv-opt -O', ours, khronos);
    comparison.add('-O2 against Slang -O0', ours, slang);
  }
  comparison.print();
}
