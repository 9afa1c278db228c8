// Textures on WebGL2.
import type { Format, Picture, Sampling, Shape, Texture } from '../backend';

const GL = WebGL2RenderingContext;
const TARGETS = { '2d': GL.TEXTURE_2D, '3d': GL.TEXTURE_3D, cube: GL.TEXTURE_CUBE_MAP };
const FORMATS: Record<Format, GLenum> = {
  rgba8unorm: GL.RGBA8,
  'rgba8unorm-srgb': GL.SRGB8_ALPHA8,
  rgba16float: GL.RGBA16F,
  rgba32float: GL.RGBA32F,
};
const MIN_FILTERS = { nearest: GL.NEAREST, linear: GL.LINEAR, mipmap: GL.LINEAR_MIPMAP_LINEAR };

export class WebGlTexture implements Texture {
  readonly #texture: WebGLTexture;
  readonly #target: GLenum;
  readonly #framebuffer: WebGLFramebuffer;
  #areMipmapsCurrent = false;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    readonly shape: Shape,
  ) {
    const { width, height, layers, dimension, format } = shape;
    // Without the extension, 16 bits are all that can be filtered.
    const isFilterable = format !== 'rgba32float' || gl.getExtension('OES_texture_float_linear');
    const stored = isFilterable ? FORMATS[format] : GL.RGBA16F;
    this.#texture = gl.createTexture();
    this.#framebuffer = gl.createFramebuffer();
    this.#target = TARGETS[dimension];
    gl.bindTexture(this.#target, this.#texture);
    if (dimension === '3d') gl.texStorage3D(this.#target, 1, stored, width, height, layers);
    else gl.texStorage2D(this.#target, 32 - Math.clz32(Math.max(width, height)), stored, width, height);
  }

  /** Binds it to the active texture unit. */
  bind({ filter, wrap }: Pick<Sampling, 'filter' | 'wrap'>): void {
    const { gl } = this;
    gl.bindTexture(this.#target, this.#texture);
    if (filter === 'mipmap' && !this.#areMipmapsCurrent) {
      gl.generateMipmap(this.#target);
      this.#areMipmapsCurrent = true;
    }
    gl.texParameteri(this.#target, GL.TEXTURE_MIN_FILTER, MIN_FILTERS[filter]);
    gl.texParameteri(this.#target, GL.TEXTURE_MAG_FILTER, filter === 'nearest' ? GL.NEAREST : GL.LINEAR);
    for (const axis of [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R]) {
      gl.texParameteri(this.#target, axis, wrap === 'repeat' ? GL.REPEAT : GL.CLAMP_TO_EDGE);
    }
  }

  attach(role: GLenum, layer = 0): void {
    this.gl.bindFramebuffer(role, this.#framebuffer);
    this.gl.framebufferTexture2D(role, GL.COLOR_ATTACHMENT0, this.#face(layer), this.#texture, 0);
    if (role === GL.DRAW_FRAMEBUFFER) this.#areMipmapsCurrent = false;
  }

  #face(layer: number): GLenum {
    return this.shape.dimension === 'cube' ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + layer : this.#target;
  }

  writeBytes(rgba: Uint8Array<ArrayBuffer>): void {
    const { gl } = this;
    const { width, height, layers, dimension } = this.shape;
    this.#areMipmapsCurrent = false;
    gl.bindTexture(this.#target, this.#texture);
    if (dimension === '3d') {
      gl.texSubImage3D(this.#target, 0, 0, 0, 0, width, height, layers, GL.RGBA, GL.UNSIGNED_BYTE, rgba);
      return;
    }
    for (let layer = 0; layer < layers; layer++) {
      const start = layer * width * height * 4;
      gl.texSubImage2D(this.#face(layer), 0, 0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, rgba, start);
    }
  }

  writePicture(picture: Picture, flip: boolean): void {
    const { gl } = this;
    // WebGL ignores its own flip for an ImageBitmap, so every picture is flipped by a copy.
    const upright = flip ? new WebGlTexture(gl, this.shape) : this;
    gl.bindTexture(GL.TEXTURE_2D, upright.#texture);
    gl.texSubImage2D(GL.TEXTURE_2D, 0, 0, 0, GL.RGBA, GL.UNSIGNED_BYTE, picture);
    this.#areMipmapsCurrent = false;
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
    this.gl.blitFramebuffer(0, 0, width, height, 0, first, width, last, GL.COLOR_BUFFER_BIT, GL.NEAREST);
  }

  async read(): Promise<ArrayBuffer> {
    const { width, height, format } = this.shape;
    const isFloat = format === 'rgba32float';
    const texels = new (isFloat ? Float32Array : Uint8Array)(width * height * 4);
    this.attach(GL.READ_FRAMEBUFFER);
    this.gl.readPixels(0, 0, width, height, GL.RGBA, isFloat ? GL.FLOAT : GL.UNSIGNED_BYTE, texels);
    return texels.buffer;
  }

  destroy(): void {
    this.gl.deleteFramebuffer(this.#framebuffer);
    this.gl.deleteTexture(this.#texture);
  }
}
