// A compute program on WebGPU.
import { type Call, entryPoint, PreviewError, type Program, type ProgramSource } from '../core/backend';
import { sizeOfDispatch } from '../core/dispatch';
import type { Context } from './context';
import type { Resources } from './resources';
import type { WebGpuStore } from './store';

export async function createKernel(
  context: Context,
  source: ProgramSource,
  resources: Resources,
): Promise<Program> {
  const { device, timer } = context;
  const { name = '', workgroupSize = [1, 1, 1] } = entryPoint(source.shader, 'compute') ?? {};
  const pipeline = await device.createComputePipelineAsync({
    layout: resources.layout,
    compute: {
      module: device.createShaderModule({ code: source.shader.wgsl }),
      entryPoint: name,
      constants: source.shader.constants,
    },
  });

  function run(call: Call): void {
    const [x = 1, y = 1, z = 1] = sizeOfDispatch(source, call).map((side, axis) =>
      Math.ceil(side / (workgroupSize[axis] ?? 1)),
    );
    const limit = device.limits.maxComputeWorkgroupsPerDimension;
    if (Math.max(x, y, z) > limit) {
      throw new PreviewError(
        `\`${name}\` would need ${x}×${y}×${z} workgroups, and this device allows ${limit} along each side.`,
      );
    }
    const groups = resources.bind(call);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass({ timestampWrites: timer.timestampWrites() });
    pass.setPipeline(pipeline);
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    pass.dispatchWorkgroups(x, y, z);
    pass.end();
    device.queue.submit([encoder.finish()]);
    (call.store as WebGpuStore | undefined)?.refreshCopies(source.shader);
  }

  return { run, destroy: () => resources.release() };
}
