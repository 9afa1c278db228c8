// A project's storage buffers, and how its kernels run. What the user has not set follows from the code.
import type { Binding, EntryHint, Hosting } from '../compiler/types';
import type { KernelSettings, Project } from '../project/model';
import { type BufferPlan, entryPoint, pictureOf, type Shader, type StorePlan } from '../render/core/backend';
import { columnsOf } from '../render/core/columns';
import { bufferSize, RUNTIME_ARRAY_LENGTH } from '../render/core/layout';
import { isChannel, type Kernel } from '../render/core/scene';
import { hostedKernel } from './hosted';

function bytesOf(binding: Binding, length: number): number {
  const { size = 0, arrayOffset = 0, arrayStride = 0 } = binding;
  return Math.max(size, 4 * Math.ceil((arrayOffset + length * arrayStride) / 4));
}

function usualLength({ arrayOffset = 0, arrayStride = 1 }: Binding, hosting: Hosting | undefined): number {
  const bytes = hosting?.bufferBytes;
  return bytes ? Math.max(1, Math.floor((bytes - arrayOffset) / arrayStride)) : RUNTIME_ARRAY_LENGTH;
}

function planBuffer(
  project: Project,
  uses: Binding[],
  partner: string | undefined,
  hosting?: Hosting,
): BufferPlan {
  const settingsOf = (name: string | undefined) => project.buffers?.find((each) => each.name === name);
  const binding = uses[0] as Binding;
  const { start, range, file, length: chosenLength } = settingsOf(binding.name) ?? {};
  const length = chosenLength ?? settingsOf(partner)?.length ?? usualLength(binding, hosting);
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
export function planStore(project: Project, shaders: Shader[], hosting?: Hosting): StorePlan {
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
  const buffers = [...uses].map(([name, bindings]) =>
    planBuffer(project, bindings, partnerOf(swaps, name), hosting),
  );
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
  hint?: EntryHint;
  hosting?: Hosting;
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

function usualKernel(
  project: Project,
  source: KernelSource,
  buffers: BufferPlan[],
): Omit<Kernel, 'name' | 'shader'> {
  const { shader, hosting } = source;
  if (hosting) return hostedKernel(shader, hosting);
  if (project.legacy) {
    return {
      runs: 'each frame',
      dispatch: pictureOf(shader) ? 'picture' : [RUNTIME_ARRAY_LENGTH, 1, 1],
      repeats: 1,
    };
  }
  const isSetUp = /^(init|set_?up|seed)/i.test(entryPoint(shader, 'compute')?.name ?? '');
  return { runs: isSetUp ? 'once' : 'each frame', dispatch: usualDispatch(source, buffers), repeats: 1 };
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
    const usual = usualKernel(project, source, buffers);
    const {
      runs = usual.runs,
      size,
      repeats = usual.repeats,
    } = chosen.find((each) => each.name === name) ?? {};
    const fillsBuffer = project.buffers?.some(({ start, kernel }) => start === 'kernel' && kernel === name);
    return { name, shader, runs: fillsBuffer ? 'once' : runs, dispatch: size ?? usual.dispatch, repeats };
  });
  const place = ({ name }: Kernel) => {
    const index = chosen.findIndex((each) => each.name === name);
    return index < 0 ? chosen.length : index;
  };
  return kernels.sort((a, b) => place(a) - place(b));
}
