// A WebGL2 context, with the helpers that its textures and programs share.
import type { Sampling } from '../core/backend';
import { Blitter } from './blit';

const GL = WebGL2RenderingContext;

export class Context {
  readonly blitter: Blitter;
  readonly canDrawFloats: boolean;
  /** Whether 32-bit floats can be interpolated. 16-bit ones always can. */
  readonly canFilterFloats: boolean;
  readonly #samplers = new Map<string, WebGLSampler>();

  constructor(readonly gl: WebGL2RenderingContext) {
    this.canDrawFloats = gl.getExtension('EXT_color_buffer_float') !== null;
    this.canFilterFloats = gl.getExtension('OES_texture_float_linear') !== null;
    this.blitter = new Blitter(gl, this.sampler({ filter: 'nearest', wrap: 'clamp' }, false));
    // Only a framebuffer with a depth attachment is tested.
    gl.enable(GL.DEPTH_TEST);
    gl.depthFunc(GL.LEQUAL);
    gl.disable(GL.DITHER);
  }

  /** A sampler that does not interpolate still enables the mipmaps, so that `texelFetch` can read them. */
  sampler({ filter, wrap }: Pick<Sampling, 'filter' | 'wrap'>, isInterpolated: boolean): WebGLSampler {
    const { gl } = this;
    const key = `${filter} ${wrap} ${isInterpolated}`;
    const known = this.#samplers.get(key);
    if (known) return known;

    const isLinear = isInterpolated && filter !== 'nearest';
    const inOneLevel = isLinear ? GL.LINEAR : GL.NEAREST;
    const acrossLevels = isLinear ? GL.LINEAR_MIPMAP_LINEAR : GL.NEAREST_MIPMAP_NEAREST;
    const sampler = gl.createSampler();
    gl.samplerParameteri(sampler, GL.TEXTURE_MAG_FILTER, inOneLevel);
    gl.samplerParameteri(sampler, GL.TEXTURE_MIN_FILTER, filter === 'mipmap' ? acrossLevels : inOneLevel);
    for (const axis of [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R]) {
      gl.samplerParameteri(sampler, axis, wrap === 'repeat' ? GL.REPEAT : GL.CLAMP_TO_EDGE);
    }
    this.#samplers.set(key, sampler);
    return sampler;
  }
}
