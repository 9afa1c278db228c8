// A program's bind groups, laid out from its reflection.
import type { Binding } from '../../compiler/types';
import {
  bindingsOf,
  type Call,
  PreviewError,
  type ProgramSource,
  type Size,
  type StorageContents,
} from '../core/backend';
import { bufferSize } from '../core/layout';
import type { Context } from './context';
import { readBack } from './readback';
import type { WebGpuTexture } from './texture';

/** GLSL's names for the image formats that hold a picture. Some need a feature that not every device has. */
const IMAGE_FORMATS: Record<string, GPUTextureFormat> = {
  rgba32f: 'rgba32float',
  rg32f: 'rg32float',
  r32f: 'r32float',
  rgba16f: 'rgba16float',
  rg16f: 'rg16float',
  r16f: 'r16float',
  rgba16: 'rgba16unorm',
  rg16: 'rg16unorm',
  r16: 'r16unorm',
  rgba16_snorm: 'rgba16snorm',
  rg16_snorm: 'rg16snorm',
  r16_snorm: 'r16snorm',
  rgba8: 'rgba8unorm',
  rg8: 'rg8unorm',
  r8: 'r8unorm',
  rgba8_snorm: 'rgba8snorm',
  rg8_snorm: 'rg8snorm',
  r8_snorm: 'r8snorm',
  rgb10_a2: 'rgb10a2unorm',
  r11f_g11f_b10f: 'rg11b10ufloat',
};

function imageFormat({ name, format = '' }: Binding): GPUTextureFormat {
  const found = IMAGE_FORMATS[format];
  if (found) return found;
  throw new PreviewError(
    `The preview cannot show \`${name}\`: use a format that reads as floats, such as rgba8.`,
  );
}

function layoutEntry(binding: Binding, unfiltered: string[]): Partial<GPUBindGroupLayoutEntry> {
  const isExact = unfiltered.includes(binding.name);
  switch (binding.kind) {
    case 'uniform-buffer':
      return { buffer: {} };
    case 'storage-buffer':
      return { buffer: { type: binding.access === 'read-only' ? 'read-only-storage' : 'storage' } };
    case 'storage-texture':
      return {
        storageTexture: { format: imageFormat(binding), access: binding.access as GPUStorageTextureAccess },
      };
    case 'sampler':
      return { sampler: { type: isExact ? 'non-filtering' : 'filtering' } };
    case 'texture': {
      const viewDimension = binding.dimension as GPUTextureViewDimension;
      return { texture: { viewDimension, sampleType: isExact ? 'unfilterable-float' : 'float' } };
    }
    default:
      throw new PreviewError(`The preview has nothing to bind to \`${binding.name}\`.`);
  }
}

export class Resources {
  readonly layout: GPUPipelineLayout;
  readonly #groups: { layout: GPUBindGroupLayout; bindings: Binding[] }[];
  readonly #buffers = new Map<Binding, GPUBuffer>();
  readonly #images = new Map<Binding, GPUTexture>();

  constructor(
    private readonly context: Context,
    private readonly source: ProgramSource,
    stage: GPUShaderStageFlags,
  ) {
    const all = bindingsOf(source);
    const groupCount = Math.max(-1, ...all.map((binding) => binding.group)) + 1;
    this.#groups = Array.from({ length: groupCount }, (_, group) => {
      const bindings = all.filter((binding) => binding.group === group);
      const entries = bindings.map((binding) => ({
        ...layoutEntry(binding, source.unfiltered),
        binding: binding.binding,
        visibility: source.vertex?.reflection.bindings.includes(binding) ? GPUShaderStage.VERTEX : stage,
      }));
      return { bindings, layout: context.device.createBindGroupLayout({ entries }) };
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
    const { UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const isExact = this.source.unfiltered.includes(binding.name);
    switch (binding.kind) {
      case 'uniform-buffer': {
        const buffer = this.#buffer(binding, UNIFORM | COPY_DST);
        this.context.device.queue.writeBuffer(buffer, 0, call.uniforms(binding));
        return { buffer };
      }
      case 'storage-buffer':
        return { buffer: this.#buffer(binding, STORAGE | COPY_SRC) };
      case 'storage-texture':
        return this.image(binding, call.target.shape).createView();
      case 'sampler':
        return this.context.sampler({
          ...call.sampling(binding.name),
          ...(isExact && { filter: 'nearest' }),
        });
      default: {
        const { texture, filter } = call.sampling(binding.name);
        return (texture as WebGpuTexture).view(filter, !isExact);
      }
    }
  }

  #buffer(binding: Binding, usage: GPUBufferUsageFlags): GPUBuffer {
    const buffer =
      this.#buffers.get(binding) ?? this.context.device.createBuffer({ size: bufferSize(binding), usage });
    this.#buffers.set(binding, buffer);
    return buffer;
  }

  /** A storage texture is as large as the picture. */
  image(binding: Binding, { width, height }: Size): GPUTexture {
    const known = this.#images.get(binding);
    if (known?.width === width && known.height === height) return known;
    known?.destroy();
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
    const image = this.context.device.createTexture({
      size: [width, height],
      format: imageFormat(binding),
      usage,
    });
    this.#images.set(binding, image);
    return image;
  }

  readStorage(): Promise<StorageContents[]> {
    const storage = [...this.#buffers].filter(([binding]) => binding.kind === 'storage-buffer');
    return Promise.all(
      storage.map(async ([binding, buffer]) => ({
        binding,
        bytes: await readBack(this.context.device, buffer.size, (encoder, into) =>
          encoder.copyBufferToBuffer(buffer, 0, into, 0, buffer.size),
        ),
      })),
    );
  }

  /** The next call gets new buffers and images, of zeros. */
  release(): void {
    for (const resource of [...this.#buffers.values(), ...this.#images.values()]) resource.destroy();
    this.#buffers.clear();
    this.#images.clear();
  }
}
