// A project's storage buffers, and how its kernels run. What the user has not set follows from the code.
import type { Binding, EntryHint } from '../compiler/types';
import type { KernelSettings, Project } from '../project/model';
import { type BufferPlan, entryPoint, pictureOf, type Shader, type StorePlan } from '../render/core/backend';
import { columnsOf } from '../render/core/columns';
import { bufferSize, RUNTIME_ARRAY_LENGTH } from '../render/core/layout';
import { isChannel, type Kernel } from '../render/core/scene';

function bytesOf(binding: Binding, length: number): number {
  const { size = 0, arrayOffset = 0, arrayStride = 0 } = binding;
  return Math.max(size, 4 * Math.ceil((arrayOffset + length * arrayStride) / 4));
}

function planBuffer(project: Project, uses: Binding[], partner: string | undefined): BufferPlan {
  const settingsOf = (name: string | undefined) => project.buffers?.find((each) => each.name === name);
  const binding = uses[0] as Binding;
  const { start, range, file, length: chosenLength } = settingsOf(binding.name) ?? {};
  const length = chosenLength ?? settingsOf(partner)?.length ?? RUNTIME_ARRAY_LENGTH;
  const isAsInVersion1 = project.legacy && chosenLength === undefined;
  const sizes = uses.flatMap((use) => [bytesOf(use, length), isAsInVersion1 ? bufferSize(use) : 0]);
  // Zeros that nothing writes to would show nothing.
  const isInput = !project.legacy && uses.every(({ access }) => access === 'read-only');
  return {
    binding,
    length: binding.arrayStride === undefined ? undefined : length,
    bytes: Math.max(...sizes),
    start: start ?? (isInput ? 'random' : 'zeros'),
    range,
    file,
  };
}

/** The shaders share a buffer by its name. */
export function planStore(project: Project, shaders: Shader[]): StorePlan {
  const all = shaders.flatMap(({ reflection }) => reflection.bindings);
  const uses = new Map<string, Binding[]>();
  for (const binding of all) {
    if (binding.kind === 'storage-buffer')
      uses.set(binding.name, [...(uses.get(binding.name) ?? []), binding]);
  }
  const swaps: StorePlan['swaps'] = [];
  for (const { name, swapsWith } of project.buffers ?? []) {
    if (swapsWith === undefined || swapsWith === name) continue;
    const isFree = (each: string) => uses.has(each) && !swaps.flat().includes(each);
    if (isFree(name) && isFree(swapsWith)) swaps.push([name, swapsWith]);
  }
  const buffers = [...uses].map(([name, bindings]) => planBuffer(project, bindings, partnerOf(swaps, name)));
  for (const buffer of buffers) {
    const partner = buffers.find(({ binding }) => binding.name === partnerOf(swaps, buffer.binding.name));
    buffer.bytes = Math.max(buffer.bytes, partner?.bytes ?? 0);
  }
  return { buffers, swaps };
}

export function partnerOf(swaps: StorePlan['swaps'], name: string): string | undefined {
  return swaps.find((pair) => pair.includes(name))?.find((other) => other !== name);
}

interface KernelSource {
  shader: Shader;
  hint: EntryHint | undefined;
}

/** Once for each pixel that it writes or reads, or else for each element of its longest array. */
function usualDispatch({ shader, hint }: KernelSource, buffers: BufferPlan[]): Kernel['dispatch'] {
  const { bindings } = shader.reflection;
  const workgroup = entryPoint(shader, 'compute')?.workgroupSize ?? [1, 1, 1];
  // More workgroups would all do the same work.
  if (hint && !hint.readsWorkgroup) return workgroup;
  if (bindings.some(({ kind, access }) => kind === 'storage-texture' && access !== 'read-only'))
    return 'picture';
  const texture = bindings.find(isChannel);
  if (texture) return { texture: texture.name };
  const own = buffers.filter(({ binding }) => bindings.some(({ name }) => name === binding.name));
  const length = Math.max(1, ...own.flatMap(columnsOf).map(({ rows }) => rows));
  const side = Math.ceil(Math.sqrt(length));
  return workgroup[1] > 1 ? [side, side, 1] : [length, 1, 1];
}

/** `sources` has one for each compute entry point of a tab, in the order of the source. */
export function planKernels(
  project: Project,
  sources: KernelSource[],
  chosen: KernelSettings[],
  buffers: BufferPlan[],
): Kernel[] {
  const kernels = sources.map((source): Kernel => {
    const { shader } = source;
    const name = entryPoint(shader, 'compute')?.name ?? '';
    const { runs, size, repeats = 1 } = chosen.find((each) => each.name === name) ?? {};
    const fillsBuffer = project.buffers?.some(({ start, kernel }) => start === 'kernel' && kernel === name);
    const isSetUp = !project.legacy && /^(init|set_?up|seed)/i.test(name);
    const version1Dispatch: Kernel['dispatch'] = pictureOf(shader) ? 'picture' : [RUNTIME_ARRAY_LENGTH, 1, 1];
    return {
      name,
      shader,
      runs: fillsBuffer ? 'once' : (runs ?? (isSetUp ? 'once' : 'each frame')),
      dispatch: size ?? (project.legacy ? version1Dispatch : usualDispatch(source, buffers)),
      repeats,
    };
  });
  const place = ({ name }: Kernel) => {
    const index = chosen.findIndex((each) => each.name === name);
    return index < 0 ? chosen.length : index;
  };
  return kernels.sort((a, b) => place(a) - place(b));
}
