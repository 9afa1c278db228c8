// Draws a flat texture over the bound framebuffer: for presenting, and for mipmaps that WebGL2 will not make.
import type { Size } from '../core/backend';
import { link } from './link';

const GL = WebGL2RenderingContext;

const CORNER = `#version 300 es
out vec2 uv;
void main() {
  uv = vec2((gl_VertexID & 1) * 2, gl_VertexID & 2);
  gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
}`;

const HEADER = `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D source;
in vec2 uv;
out vec4 color;
vec4 texel(vec2 at) { return texelFetch(source, clamp(ivec2(at), ivec2(0), textureSize(source, 0) - 1), 0); }
vec4 flipped() { return texel(vec2(gl_FragCoord.x, float(textureSize(source, 0).y) - gl_FragCoord.y)); }
`;

/** A canvas has row 0 at the bottom, so the two modes that present turn the picture over. */
const BODIES = {
  premultiplied: 'color = flipped();',
  opaque: 'color = vec4(flipped().rgb, 1);',
  shrink: `vec2 centre = uv * vec2(textureSize(source, 0)) - 0.5;
    vec2 at = floor(centre);
    vec2 weight = centre - at;
    vec4 upper = mix(texel(at), texel(at + vec2(1, 0)), weight.x);
    vec4 lower = mix(texel(at + vec2(0, 1)), texel(at + 1.0), weight.x);
    color = mix(upper, lower, weight.y);`,
};

type Mode = keyof typeof BODIES;

export class Blitter {
  readonly #programs = new Map<Mode, WebGLProgram>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly nearest: WebGLSampler,
  ) {}

  draw(mode: Mode, source: WebGLTexture, { width, height }: Size): void {
    const { gl } = this;
    const program = this.#programs.get(mode) ?? link(gl, CORNER, `${HEADER}void main() { ${BODIES[mode]} }`);
    this.#programs.set(mode, program);
    gl.useProgram(program);
    gl.activeTexture(GL.TEXTURE0);
    gl.bindTexture(GL.TEXTURE_2D, source);
    gl.bindSampler(0, this.nearest);
    gl.bindVertexArray(null);
    gl.viewport(0, 0, width, height);
    gl.drawArrays(GL.TRIANGLES, 0, 3);
  }
}
