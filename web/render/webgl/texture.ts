// Textures on WebGL2.
import {
  type Format,
  levelCount,
  type Picture,
  type Sampling,
  type Shape,
  type Storing,
  type Texels,
  type Texture,
} from '../core/backend';
import type { Context } from './context';

const GL = WebGL2RenderingContext;
const TARGETS = { '2d': GL.TEXTURE_2D, '3d': GL.TEXTURE_3D, cube: GL.TEXTURE_CUBE_MAP };
const FORMATS: Record<Format, GLenum> = {
  rgba8unorm: GL.RGBA8,
  'rgba8unorm-srgb': GL.SRGB8_ALPHA8,
  rgba16float: GL.RGBA16F,
  rgba32float: GL.RGBA32F,
};

export class WebGlTexture implements Texture {
  readonly texture: WebGLTexture;
  readonly #target: GLenum;
  readonly #framebuffer: WebGLFramebuffer;
  /** Where the device cannot filter 32-bit floats, interpolating reads get this copy in 16 bits. */
  #halfCopy?: WebGlTexture;
  #isHalfCopyCurrent = false;
  #areMipmapsCurrent = false;

  constructor(
    private readonly context: Context,
    readonly shape: Shape,
  ) {
    const { gl } = context;
    const { width, height, layers, dimension, format } = shape;
    this.texture = gl.createTexture();
    this.#framebuffer = gl.createFramebuffer();
    this.#target = TARGETS[dimension];
    this.bind();
    if (dimension === '3d')
      gl.texStorage3D(this.#target, levelCount(shape), FORMATS[format], width, height, layers);
    else gl.texStorage2D(this.#target, levelCount(shape), FORMATS[format], width, height);
  }

  /** Binds it to the active texture unit. */
  bind(): void {
    this.context.gl.bindTexture(this.#target, this.texture);
  }

  #markChanged(): void {
    this.#isHalfCopyCurrent = false;
    this.#areMipmapsCurrent = false;
  }

  get #canFilter(): boolean {
    return this.shape.format !== 'rgba32float' || this.context.canFilterFloats;
  }

  /** The texture that this way of sampling reads, brought up to date. */
  readable(filter: Sampling['filter'], isInterpolated: boolean): WebGlTexture {
    if (isInterpolated && !this.#canFilter) return this.#currentHalfCopy().readable(filter, true);
    if (filter === 'mipmap' && !this.#areMipmapsCurrent) {
      this.bind();
      if (this.#canFilter) this.context.gl.generateMipmap(this.#target);
      else this.#drawMipmaps();
      this.#areMipmapsCurrent = true;
    }
    return this;
  }

  #currentHalfCopy(): WebGlTexture {
    this.#halfCopy ??= new WebGlTexture(this.context, { ...this.shape, format: 'rgba16float' });
    if (!this.#isHalfCopyCurrent) this.#halfCopy.copyFrom(this, 'corner');
    this.#isHalfCopyCurrent = true;
    return this.#halfCopy;
  }

  /** WebGL2 makes mipmaps only of what it can filter. */
  #drawMipmaps(): void {
    const { gl, blitter } = this.context;
    const { width, height } = this.shape;
    const count = levelCount(this.shape);
    const readOnlyLevels = (first: number, last: number) => {
      gl.texParameteri(GL.TEXTURE_2D, GL.TEXTURE_BASE_LEVEL, first);
      gl.texParameteri(GL.TEXTURE_2D, GL.TEXTURE_MAX_LEVEL, last);
    };
    gl.bindFramebuffer(GL.DRAW_FRAMEBUFFER, this.#framebuffer);
    for (let level = 1; level < count; level++) {
      // A draw must have no way to read the level that it writes.
      readOnlyLevels(level - 1, level - 1);
      gl.framebufferTexture2D(GL.DRAW_FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, this.texture, level);
      const size = { width: Math.max(1, width >> level), height: Math.max(1, height >> level) };
      blitter.draw('shrink', this.texture, size);
    }
    readOnlyLevels(0, count - 1);
  }

  attach(role: GLenum, layer = 0): void {
    const { gl } = this.context;
    gl.bindFramebuffer(role, this.#framebuffer);
    gl.framebufferTexture2D(role, GL.COLOR_ATTACHMENT0, this.#face(layer), this.texture, 0);
    if (role === GL.DRAW_FRAMEBUFFER) this.#markChanged();
  }

  #face(layer: number): GLenum {
    return this.shape.dimension === 'cube' ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + layer : this.#target;
  }

  writeTexels(rgba: Texels): void {
    const { gl } = this.context;
    const { width, height, layers, dimension } = this.shape;
    this.#markChanged();
    this.bind();
    if (dimension === '3d') {
      gl.texSubImage3D(this.#target, 0, 0, 0, 0, width, height, layers, GL.RGBA, GL.UNSIGNED_BYTE, rgba);
      return;
    }
    const type = rgba instanceof Float32Array ? GL.FLOAT : GL.UNSIGNED_BYTE;
    for (let layer = 0; layer < layers; layer++) {
      const start = layer * width * height * 4;
      gl.texSubImage2D(this.#face(layer), 0, 0, 0, width, height, GL.RGBA, type, rgba, start);
    }
  }

  writePicture(picture: Picture, { flip, premultiply }: Storing): void {
    const { gl } = this.context;
    // WebGL ignores its own flip for an ImageBitmap, so every picture is flipped by a copy.
    const upright = flip ? new WebGlTexture(this.context, this.shape) : this;
    upright.bind();
    gl.pixelStorei(GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL, premultiply);
    gl.texSubImage2D(GL.TEXTURE_2D, 0, 0, 0, GL.RGBA, GL.UNSIGNED_BYTE, picture);
    gl.pixelStorei(GL.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    this.#markChanged();
    if (upright === this) return;
    this.copyFrom(upright, 'flipped');
    upright.destroy();
  }

  copyFrom(source: WebGlTexture, how: 'corner' | 'flipped'): void {
    const width = Math.min(source.shape.width, this.shape.width);
    const height = Math.min(source.shape.height, this.shape.height);
    const [first, last] = how === 'flipped' ? [height, 0] : [0, height];
    source.attach(GL.READ_FRAMEBUFFER);
    this.attach(GL.DRAW_FRAMEBUFFER);
    const { gl } = this.context;
    gl.blitFramebuffer(0, 0, width, height, 0, first, width, last, GL.COLOR_BUFFER_BIT, GL.NEAREST);
  }

  async read(): Promise<ArrayBuffer> {
    const { width, height, format } = this.shape;
    const isFloat = format === 'rgba32float';
    const texels = new (isFloat ? Float32Array : Uint8Array)(width * height * 4);
    this.attach(GL.READ_FRAMEBUFFER);
    this.context.gl.readPixels(0, 0, width, height, GL.RGBA, isFloat ? GL.FLOAT : GL.UNSIGNED_BYTE, texels);
    return texels.buffer;
  }

  destroy(): void {
    this.context.gl.deleteFramebuffer(this.#framebuffer);
    this.context.gl.deleteTexture(this.texture);
    this.#halfCopy?.destroy();
  }
}
