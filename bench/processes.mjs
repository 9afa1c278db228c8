// Source to SPIR-V as whole processes, less what it costs to start one. A peer that is not on PATH has no row.
import { writeFileSync } from 'node:fs';
import { COMPILER, Comparison, scratch, timeOfProcesses } from './support.mjs';
import { forVulkan } from './wrappers.mjs';

/** @param {import('./support.mjs').Shader[]} shaders */
export async function processes(shaders) {
  const [input, output] = [scratch('peer.frag'), scratch('out.spv')];
  const comparison = new Comparison();
  for (const { file, source } of shaders) {
    writeFileSync(input, forVulkan(source));
    const plain = await timeOfProcesses([COMPILER, 'compile', file, '-O0', '--emit', 'spirv', '-o', output]);
    const optimized = await timeOfProcesses([
      COMPILER,
      'compile',
      file,
      '-O2',
      '--emit',
      'spirv',
      '-o',
      output,
    ]);
    const khronos = await timeOfProcesses(
      ['glslang', '-V', input, '-o', output],
      ['spirv-opt', '-O', output, '-o', output],
    );
    const naga = await timeOfProcesses(['naga', input, output]);
    comparison.add('-O2 against glslang + spirv-opt -O', optimized, khronos);
    comparison.add('-O2 against naga', optimized, naga);
    comparison.add('-O0 against naga', plain, naga);
  }
  comparison.print();
}
