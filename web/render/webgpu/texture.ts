// Textures on WebGPU.
import {
  levelCount,
  type Picture,
  type Sampling,
  type Shape,
  type Storing,
  type Texels,
  type Texture,
} from '../core/backend';
import type { Context } from './context';
import { readBack } from './readback';
import { halveVolume } from './volume';

export class WebGpuTexture implements Texture {
  readonly texture: GPUTexture;
  /** Where the device cannot filter 32-bit floats, interpolating reads get this copy in 16 bits. */
  #halfCopy?: WebGpuTexture;
  #isHalfCopyCurrent = false;
  #areMipmapsCurrent = false;

  constructor(
    private readonly context: Context,
    readonly shape: Shape,
  ) {
    const { width, height, layers, format, dimension } = shape;
    const { TEXTURE_BINDING, COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
    this.texture = context.device.createTexture({
      size: [width, height, layers],
      format,
      dimension: dimension === '3d' ? '3d' : '2d',
      mipLevelCount: levelCount(shape),
      usage: TEXTURE_BINDING | COPY_SRC | COPY_DST | (dimension === '3d' ? 0 : RENDER_ATTACHMENT),
    });
  }

  markChanged(): void {
    this.#isHalfCopyCurrent = false;
    this.#areMipmapsCurrent = false;
  }

  /** A view to sample from. The mipmaps or the 16-bit copy are updated first, where the sampling needs them. */
  view(
    filter: Sampling['filter'],
    isInterpolated: boolean,
    dimension: GPUTextureViewDimension,
  ): GPUTextureView {
    const canFilter =
      this.shape.format !== 'rgba32float' || this.context.device.features.has('float32-filterable');
    if (isInterpolated && !canFilter) return this.#currentHalfCopy().view(filter, true, dimension);
    if (filter === 'mipmap') this.#makeMipmaps();
    return this.texture.createView({
      dimension,
      mipLevelCount: filter === 'mipmap' ? undefined : 1,
    });
  }

  #currentHalfCopy(): WebGpuTexture {
    this.#halfCopy ??= new WebGpuTexture(this.context, { ...this.shape, format: 'rgba16float' });
    if (!this.#isHalfCopyCurrent) {
      this.context.blitter.draw('copy', this, this.#halfCopy);
      this.#halfCopy.markChanged();
      this.#isHalfCopyCurrent = true;
    }
    return this.#halfCopy;
  }

  #makeMipmaps(): void {
    // A volume gets its mipmaps as it is written.
    if (this.#areMipmapsCurrent || this.shape.dimension === '3d') return;
    const { texture } = this;
    for (let level = 1; level < texture.mipLevelCount; level++) {
      for (let layer = 0; layer < this.shape.layers; layer++) {
        this.context.blitter.draw('shrink', { texture, layer, level: level - 1 }, { texture, layer, level });
      }
    }
    this.#areMipmapsCurrent = true;
  }

  writeTexels(rgba: Texels): void {
    const { width, height, layers, dimension, format } = this.shape;
    this.#writeLevel(0, rgba, [width, height, layers]);
    this.markChanged();
    if (dimension !== '3d') return;
    let texels = rgba as Uint8Array<ArrayBuffer>;
    for (let level = 1; level < this.texture.mipLevelCount; level++) {
      const side = width >> level;
      texels = halveVolume(texels, 2 * side, format === 'rgba8unorm-srgb');
      this.#writeLevel(level, texels, [side, side, side]);
    }
  }

  #writeLevel(mipLevel: number, rgba: Texels, size: [number, number, number]): void {
    const layout = { bytesPerRow: size[0] * 4 * rgba.BYTES_PER_ELEMENT, rowsPerImage: size[1] };
    this.context.device.queue.writeTexture({ texture: this.texture, mipLevel }, rgba, layout, size);
  }

  writePicture(source: Picture, { flip, premultiply }: Storing): void {
    this.context.device.queue.copyExternalImageToTexture(
      { source, flipY: flip },
      { texture: this.texture, premultipliedAlpha: premultiply },
      [this.shape.width, this.shape.height],
    );
    this.markChanged();
  }

  copyFrom(source: WebGpuTexture, how: 'corner' | 'flipped'): void {
    this.markChanged();
    if (how === 'flipped') {
      this.context.blitter.draw('flip', source, this);
      return;
    }
    const size = [
      Math.min(source.shape.width, this.shape.width),
      Math.min(source.shape.height, this.shape.height),
    ];
    const encoder = this.context.device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture: source.texture }, { texture: this.texture }, size);
    this.context.device.queue.submit([encoder.finish()]);
  }

  async read(): Promise<ArrayBuffer> {
    const { width, height, format } = this.shape;
    const row = width * (format === 'rgba32float' ? 16 : 4);
    const bytesPerRow = Math.ceil(row / 256) * 256;
    const padded = await readBack(this.context.device, bytesPerRow * height, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture: this.texture }, { buffer, bytesPerRow }, [width, height]),
    );
    const bytes = new Uint8Array(row * height);
    for (let y = 0; y < height; y++) bytes.set(new Uint8Array(padded, y * bytesPerRow, row), y * row);
    return bytes.buffer;
  }

  destroy(): void {
    this.texture.destroy();
    this.#halfCopy?.destroy();
  }
}
