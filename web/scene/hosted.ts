// What a host's convention says about how a tab runs. The compiler has read that from the code.
import type { Binding, Hosting } from '../compiler/types';
import { entryPoint, type Shader, type StorePlan } from '../render/core/backend';
import type { Kernel } from '../render/core/scene';

export function hostedKernel(shader: Shader, { dispatches }: Hosting): Omit<Kernel, 'name' | 'shader'> {
  const { name, workgroupSize: [x, y, z] = [1, 1, 1] } = entryPoint(shader, 'compute') ?? {};
  const { workgroups, repeats = 1, isOnce } = dispatches.find(({ entry }) => entry === name) ?? {};
  const runs = isOnce ? 'once' : 'each frame';
  return {
    runs: repeats === 0 || workgroups?.includes(0) ? 'never' : runs,
    dispatch: workgroups ? [workgroups[0] * x, workgroups[1] * y, workgroups[2] * z] : 'picture',
    repeats: repeats || 1,
  };
}

/** `used` are the resources that some entry point uses, and `declared` all that the modules have. */
export function hostedStore(
  { size, isLinear }: Hosting,
  used: Binding[],
  declared: Binding[],
): Partial<StorePlan> {
  const copies: StorePlan['copies'] = [];
  for (const { name, feed } of used) {
    const of = declared.find((binding) => feed === `copy ${binding.name}`);
    if (of && !copies.some((copy) => copy.name === name)) copies.push({ name, of });
  }
  return { copies, isLinear, size: size && { width: size[0], height: size[1] } };
}
