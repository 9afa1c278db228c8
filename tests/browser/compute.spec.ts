// The compute shaders of tests/compute, run on WebGPU. Each says in a comment what it leaves in its buffer.
import { readdirSync, readFileSync } from 'node:fs';
import { compile } from '../../web/compiler/compile';
import { expect, test } from './support';

const FOLDER = 'tests/compute';

async function runOneWorkgroup(code: string): Promise<number[] | string> {
  const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
  if (!device) return 'there is no adapter';
  const module = device.createShaderModule({ code });
  const refusal = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  if (refusal) return refusal.message;

  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const buffer = device.createBuffer({ size: 64, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const copy = device.createBuffer({ size: 64, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const entries = [{ binding: 0, resource: { buffer } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, 64);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  const numbers = [...new Int32Array(copy.getMappedRange())];
  device.destroy();
  return numbers;
}

test('barriers, atomics and tight layouts compute the right values at each level', async ({ page }) => {
  await page.goto('/pages/blank.html');
  const files = readdirSync(FOLDER);
  expect(files).not.toEqual([]);
  for (const file of files) {
    const source = readFileSync(`${FOLDER}/${file}`, 'utf8');
    const expected = /starting with: (.*)/.exec(source)?.[1]?.split(' ').map(Number) ?? [];
    expect(expected, file).not.toEqual([]);
    for (const opt of [0, 1, 2] as const) {
      const lang = file.endsWith('.wgsl') ? 'wgsl' : file.endsWith('.hlsl') ? 'hlsl' : 'glsl';
      const { wgsl, diagnostics } = await compile(source, { lang, stage: 'compute', opt });
      const outcome = wgsl ? await page.evaluate(runOneWorkgroup, wgsl) : JSON.stringify(diagnostics);
      const start = Array.isArray(outcome) ? outcome.slice(0, expected.length) : outcome;
      expect.soft(start, `${file} at -O${opt}`).toEqual(expected);
    }
  }
});
