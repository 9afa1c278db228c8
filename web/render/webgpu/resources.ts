// A program's bind groups, laid out from its reflection.
import type { Binding } from '../../compiler/types';
import { type Call, entryPoint, type ProgramSource, type Sampling } from '../core/backend';
import { bufferSize } from '../core/layout';
import { isPlain } from '../core/scene';
import type { Context } from './context';
import type { WebGpuStore } from './store';
import type { WebGpuTexture } from './texture';

type LayoutEntry = Partial<GPUBindGroupLayoutEntry>;

/** A host's own sampler has fixed settings, whichever texture it is used with. */
function hostSampling({ feed = '' }: Binding): Pick<Sampling, 'filter' | 'wrap'> | undefined {
  const [kind, filter, wrap] = feed.split(' ');
  return kind === 'sampler' ? ({ filter, wrap } as Sampling) : undefined;
}

function plainEntry(binding: Binding, unfiltered: string[]): LayoutEntry {
  const isExact = unfiltered.includes(binding.name) || hostSampling(binding)?.filter === 'nearest';
  if (binding.kind === 'uniform-buffer') return { buffer: {} };
  if (binding.kind === 'external-texture') return { externalTexture: {} };
  if (binding.kind === 'sampler') return { sampler: { type: isExact ? 'non-filtering' : 'filtering' } };
  const viewDimension = binding.dimension as GPUTextureViewDimension;
  return { texture: { viewDimension, sampleType: isExact ? 'unfilterable-float' : 'float' } };
}

/** Each resource once, with the stages that use it. */
function resourcesOf({ shader, vertex }: ProgramSource): { binding: Binding; visibility: number }[] {
  const { VERTEX, FRAGMENT, COMPUTE } = GPUShaderStage;
  const visibility: number = entryPoint(shader, 'fragment') ? FRAGMENT : COMPUTE;
  const resources = shader.reflection.bindings.map((binding) => ({ binding, visibility }));
  for (const binding of vertex?.reflection.bindings ?? []) {
    const shared = resources.find(
      (other) => other.binding.group === binding.group && other.binding.binding === binding.binding,
    );
    if (shared) shared.visibility |= VERTEX;
    else resources.push({ binding, visibility: VERTEX });
  }
  return resources;
}

export class Resources {
  readonly layout: GPUPipelineLayout;
  readonly #groups: { layout: GPUBindGroupLayout; bindings: Binding[] }[];
  readonly #uniforms = new Map<Binding, GPUBuffer>();

  /** `unusualEntry` lays out the bindings that are not plain, where there are any. */
  constructor(
    private readonly context: Context,
    private readonly source: ProgramSource,
    unusualEntry?: (binding: Binding, unfiltered: string[]) => LayoutEntry,
  ) {
    const all = resourcesOf(source);
    const groupCount = Math.max(-1, ...all.map(({ binding }) => binding.group)) + 1;
    this.#groups = Array.from({ length: groupCount }, (_, group) => {
      const resources = all.filter(({ binding }) => binding.group === group);
      const entries = resources.map(({ binding, visibility }) => ({
        ...(isPlain(binding)
          ? plainEntry(binding, source.unfiltered)
          : unusualEntry?.(binding, source.unfiltered)),
        binding: binding.binding,
        visibility,
      }));
      const layout = context.device.createBindGroupLayout({ entries });
      return { bindings: resources.map(({ binding }) => binding), layout };
    });
    this.layout = context.device.createPipelineLayout({
      bindGroupLayouts: this.#groups.map((g) => g.layout),
    });
  }

  /** Uploads the call's uniforms, and gives a bind group for each index. */
  bind(call: Call): GPUBindGroup[] {
    return this.#groups.map(({ layout, bindings }) => {
      const entries = bindings.map((binding) => ({
        binding: binding.binding,
        resource: this.#resource(binding, call),
      }));
      return this.context.device.createBindGroup({ layout, entries });
    });
  }

  #resource(binding: Binding, call: Call): GPUBindingResource {
    if (!isPlain(binding)) return (call.store as WebGpuStore).resourceFor(binding);
    if (binding.kind === 'uniform-buffer') return { buffer: this.#upload(binding, call.uniforms(binding)) };
    const isExact = this.source.unfiltered.includes(binding.name);
    const { texture, filter, wrap } = call.sampling(binding.name);
    if (binding.kind === 'sampler')
      return this.context.sampler(hostSampling(binding) ?? { filter: isExact ? 'nearest' : filter, wrap });
    // A plain texture may stand in for a frame of video, if it is seen without its mipmaps.
    if (binding.kind === 'external-texture') return (texture as WebGpuTexture).view('linear', true, '2d');
    return (texture as WebGpuTexture).view(filter, !isExact, binding.dimension as GPUTextureViewDimension);
  }

  #upload(binding: Binding, bytes: ArrayBuffer): GPUBuffer {
    const { device } = this.context;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const buffer = this.#uniforms.get(binding) ?? device.createBuffer({ size: bufferSize(binding), usage });
    this.#uniforms.set(binding, buffer);
    device.queue.writeBuffer(buffer, 0, bytes);
    return buffer;
  }

  release(): void {
    for (const buffer of this.#uniforms.values()) buffer.destroy();
  }
}
