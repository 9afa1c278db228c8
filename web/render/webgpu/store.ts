// The storage buffers and storage textures of a scene, and the stand-ins for its unusual textures.
import type { Binding } from '../../compiler/types';
import type { Media } from '../../project/model';
import {
  type BufferPlan,
  PreviewError,
  type Shader,
  type Size,
  type Store,
  type StorePlan,
} from '../core/backend';
import { firstContents } from '../core/contents';
import type { Context } from './context';
import { readBack } from './readback';
import type { WebGpuTexture } from './texture';
import { createStandIn, createTexture, imageFormat } from './unusual';

type Resource = GPUBuffer | GPUTexture;

const keyOf = ({ name, dimension, format, sampleType }: Binding) =>
  [name, dimension, format, sampleType].join(' ');

export function createStore(context: Context, plan: StorePlan, media: Media[]): Store {
  const limit = context.device.limits.maxStorageBufferBindingSize;
  for (const { binding, bytes } of plan.buffers) {
    if (bytes <= limit) continue;
    const mebibytes = (count: number) => `${Math.ceil(count / 2 ** 20)} MiB`;
    throw new PreviewError(
      `\`${binding.name}\` needs ${mebibytes(bytes)}, and this device allows ${mebibytes(limit)}. Shorten it.`,
    );
  }
  return new WebGpuStore(
    context,
    plan,
    new Map(plan.buffers.map((each) => [each, firstContents(each, media)])),
  );
}

export class WebGpuStore implements Store {
  size: Size = { width: 1, height: 1 };
  /** Each is made when it is first needed. Buffers go by their names, and textures by `keyOf`. */
  #resources = new Map<string, Resource>();
  /** What shaders could change, as it was before the last frame, if that was drawn while paused. */
  #saved?: Map<string, Resource>;
  readonly #changeable = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly plan: StorePlan,
    private readonly contents: Map<BufferPlan, Uint8Array<ArrayBuffer> | undefined>,
  ) {}

  beginFrame(pictureSize: Size, kind: 'first' | 'next' | 'repeat', isPaused: boolean): void {
    this.#resize(this.plan.size ?? pictureSize);
    if (kind === 'repeat' && this.#saved) {
      this.#restore(this.#saved);
      return;
    }
    if (kind !== 'first') this.swap();
    this.#forgetSaved();
    if (isPaused) this.#saved = this.#copies([...this.#changeable]);
  }

  swap(kernel?: Shader): void {
    const isUsed = (name: string) =>
      kernel?.reflection.bindings.some((binding) => binding.name === name) ?? true;
    for (const [first, second] of this.plan.swaps) {
      if (!isUsed(first) || !isUsed(second)) continue;
      const buffer = this.#buffer(first);
      this.#resources.set(first, this.#buffer(second));
      this.#resources.set(second, buffer);
      this.#changeable.add(first).add(second);
    }
  }

  resourceFor(binding: Binding): GPUBindingResource {
    if (binding.kind === 'comparison-sampler') return this.context.device.createSampler({ compare: 'less' });
    if (binding.kind !== 'storage-buffer') {
      const original = this.plan.copies?.find(({ name }) => name === binding.name)?.of;
      return this.#texture({ ...binding, ...original, name: binding.name }).createView({
        dimension: binding.dimension as GPUTextureViewDimension,
      });
    }
    if (binding.access !== 'read-only') this.#changeable.add(binding.name);
    return { buffer: this.#buffer(binding.name, binding) };
  }

  show(picture: Binding, target: WebGpuTexture): void {
    this.context.blitter.draw(
      this.plan.isLinear ? 'encode' : 'copy',
      { texture: this.#texture(picture) },
      target,
    );
    target.markChanged();
  }

  /** Brings up to date the copies of the storage textures that a kernel has just written. */
  refreshCopies({ reflection }: Shader): void {
    for (const { name, of } of this.plan.copies ?? []) {
      if (!reflection.bindings.some((binding) => binding.name === of.name)) continue;
      this.#copy(this.#texture(of), this.#texture({ ...of, name }));
      this.#changeable.add(keyOf(of)).add(keyOf({ ...of, name }));
    }
  }

  read(name: string, offset: number, length: number): Promise<ArrayBuffer> {
    const buffer = this.#buffer(name);
    return readBack(this.context.device, length, (encoder, into) =>
      encoder.copyBufferToBuffer(buffer, offset, into, 0, length),
    );
  }

  clone(): Store {
    const clone = new WebGpuStore(this.context, this.plan, this.contents);
    clone.size = this.size;
    clone.#resources = this.#copies([...this.#resources.keys()]);
    return clone;
  }

  clear(): void {
    this.#forgetSaved();
    for (const resource of this.#resources.values()) resource.destroy();
    this.#resources.clear();
  }

  /** The debugger may run code that optimizing took out, with a buffer that the plan does not have. */
  #buffer(name: string, unplanned?: Binding): GPUBuffer {
    const known = this.#resources.get(name);
    if (known) return known as GPUBuffer;
    const { device } = this.context;
    const plan = this.plan.buffers.find(({ binding }) => binding.name === name);
    const buffer = this.#createBuffer(plan?.bytes ?? (unplanned?.size ?? 0) + (unplanned?.arrayStride ?? 16));
    const contents = plan && this.contents.get(plan);
    if (contents) device.queue.writeBuffer(buffer, 0, contents);
    this.#resources.set(name, buffer);
    return buffer;
  }

  #createBuffer(size: number): GPUBuffer {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.context.device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  }

  #texture(binding: Binding): GPUTexture {
    const key = keyOf(binding);
    if (binding.access === 'read-write') this.#changeable.add(key);
    const known = this.#resources.get(key);
    if (known) return known as GPUTexture;
    const texture =
      binding.kind === 'texture' ? createStandIn(this.context.device, binding) : this.#createImage(binding);
    this.#resources.set(key, texture);
    return texture;
  }

  /** A storage texture is as large as the picture. One that nothing can write gets a stand-in's pattern. */
  #createImage(binding: Binding): GPUTexture {
    const { device, blitter } = this.context;
    const { STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
    const format = imageFormat(binding);
    const needsPattern =
      binding.access === 'read-only' && binding.dimension === '2d' && /unorm|\dfloat/.test(format);
    const usage = STORAGE_BINDING | (needsPattern ? RENDER_ATTACHMENT : 0);
    const texture = createTexture(device, binding, this.size, format, usage);
    if (needsPattern) {
      const pattern = createStandIn(device, binding, this.size);
      blitter.draw('copy', { texture: pattern }, { texture });
      pattern.destroy();
    }
    return texture;
  }

  #resize({ width, height }: Size): void {
    if (width === this.size.width && height === this.size.height) return;
    this.size = { width, height };
    for (const resources of [this.#resources, this.#saved]) {
      for (const [key, resource] of resources ?? []) {
        if (resource instanceof GPUBuffer) continue;
        resource.destroy();
        resources?.delete(key);
      }
    }
  }

  #copies(keys: string[]): Map<string, Resource> {
    const copies = new Map<string, Resource>();
    for (const key of keys) {
      const resource = this.#resources.get(key);
      if (!resource) continue;
      const copy =
        resource instanceof GPUBuffer ? this.#createBuffer(resource.size) : this.#textureLike(resource);
      this.#copy(resource, copy);
      copies.set(key, copy);
    }
    return copies;
  }

  #textureLike({ width, height, depthOrArrayLayers, dimension, format, usage }: GPUTexture): GPUTexture {
    return this.context.device.createTexture({
      size: [width, height, depthOrArrayLayers],
      dimension,
      format,
      usage,
    });
  }

  #copy(from: Resource, to: Resource): void {
    const { device } = this.context;
    const encoder = device.createCommandEncoder();
    if (from instanceof GPUBuffer) {
      encoder.copyBufferToBuffer(from, 0, to as GPUBuffer, 0, from.size);
    } else {
      const size = [from.width, from.height, from.depthOrArrayLayers];
      encoder.copyTextureToTexture({ texture: from }, { texture: to as GPUTexture }, size);
    }
    device.queue.submit([encoder.finish()]);
  }

  /** What had not yet been made when the copies were taken goes back to not being made. */
  #restore(saved: Map<string, Resource>): void {
    for (const key of this.#changeable) {
      const resource = this.#resources.get(key);
      const copy = saved.get(key);
      if (resource && copy) {
        this.#copy(copy, resource);
      } else {
        resource?.destroy();
        this.#resources.delete(key);
      }
    }
  }

  #forgetSaved(): void {
    for (const copy of this.#saved?.values() ?? []) copy.destroy();
    this.#saved = undefined;
  }
}
