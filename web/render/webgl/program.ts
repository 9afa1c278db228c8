// Programs on WebGL2, from naga's GLSL. naga names each resource after its group and binding,
// and each varying after its location.
import type { Binding, Varying } from '../../compiler/types';
import {
  attributesOf,
  bindingsOf,
  type Call,
  countsOf,
  entryPoint,
  PreviewError,
  type Program,
  type ProgramSource,
  type Shader,
} from '../core/backend';
import { parseType } from '../core/layout';
import { channelDimension, isChannel, isPlain } from '../core/scene';
import type { Context } from './context';
import { link } from './link';
import { WebGlTexture } from './texture';

const GL = WebGL2RenderingContext;

const MODES = {
  'triangle-strip': GL.TRIANGLE_STRIP,
  'line-list': GL.LINES,
  'line-strip': GL.LINE_STRIP,
  'point-list': GL.POINTS,
};

/**
 * A vertex shader that hands its attributes on. As naga's do, it takes a position as WebGPU has it: y is
 * turned over, so that row 0 is the top, and depth from 0 to 1 becomes depth from -1 to 1.
 */
function passThrough(inputs: Varying[]): string {
  const declarations = inputs.map(({ type, location }, index) => {
    const interpolation = parseType(type).scalar === 'float' ? 'smooth' : 'flat';
    return `layout(location = ${index + 1}) in vec4 in${index}; ${interpolation} out ${type} _vs2fs_location${location};`;
  });
  const copies = inputs.map(
    ({ type, location }, index) => `_vs2fs_location${location} = ${type}(in${index});`,
  );
  return `#version 300 es
    layout(location = 0) in vec4 position; ${declarations.join(' ')}
    void main() {
      gl_Position = vec4(position.x, -position.y, 2.0 * position.z - position.w, position.w);
      ${copies.join(' ')}
    }`;
}

/** The same vertex shader, with a statement after all that it does. */
function followedBy(vertexText: string, statement: string): string {
  return `${vertexText.replace('void main()', 'void _own_main()')}
    void main() { _own_main(); ${statement} }`;
}

function checkBinding(binding: Binding): void {
  if (isPlain(binding) && channelDimension(binding) === (binding.dimension ?? '2d')) return;
  throw new PreviewError(
    `No picture on WebGL2: the preview has nothing to bind to \`${binding.name}\` there.`,
  );
}

/**
 * A `flat` varying comes from a triangle's first vertex in WebGPU, and from its last in WebGL2.
 * So each triangle is drawn as 1, 2, 0, which keeps its winding and each vertex's index.
 */
function firstVertexLast(count: number): Uint32Array<ArrayBuffer> {
  return Uint32Array.from({ length: count }, (_, index) => (index % 3 === 2 ? index - 2 : index + 1));
}

function glslOf({ webgl }: Shader): string {
  if (webgl && 'glsl' in webgl) return webgl.glsl;
  throw new PreviewError(`No picture on WebGL2: ${webgl?.problem ?? 'the shader has no GLSL'}`);
}

export class WebGlProgram implements Program {
  readonly #program: WebGLProgram;
  readonly #blocks: { binding: Binding; buffer: WebGLBuffer }[] = [];
  readonly #textures: Binding[] = [];
  readonly #attributes: WebGLVertexArrayObject;
  readonly #vertexBuffer: WebGLBuffer;
  readonly #indexBuffer: WebGLBuffer;
  #depth?: WebGLRenderbuffer;
  #vertices?: Float32Array;
  #upright?: WebGlTexture;

  constructor(
    private readonly context: Context,
    private readonly source: ProgramSource,
  ) {
    const { gl } = context;
    const { shader, vertex, format } = source;
    if (format.endsWith('float') && !context.canDrawFloats) {
      throw new PreviewError('This device’s WebGL2 cannot draw into floats, which buffers and sound need.');
    }
    const vertexText = vertex ? glslOf(vertex) : passThrough(entryPoint(shader, 'fragment')?.inputs ?? []);
    const fragmentText = glslOf(shader);
    bindingsOf(source).forEach(checkBinding);
    // A point is one pixel, as in WebGPU. A flipped picture is drawn with y as GL has it.
    const pointSize = source.draw?.topology === 'point-list' ? 'gl_PointSize = 1.0;' : '';
    const turn = source.isFlipped ? 'gl_Position.y = -gl_Position.y;' : '';
    this.#program = link(gl, followedBy(vertexText, pointSize + turn), fragmentText);
    this.#assignSlots();
    this.#attributes = gl.createVertexArray();
    this.#vertexBuffer = gl.createBuffer();
    this.#indexBuffer = gl.createBuffer();
    gl.bindVertexArray(this.#attributes);
    gl.bindBuffer(GL.ELEMENT_ARRAY_BUFFER, this.#indexBuffer);
    gl.bindBuffer(GL.ARRAY_BUFFER, this.#vertexBuffer);
    const attributes = attributesOf(source);
    for (const [index, { location, type }] of attributes.entries()) {
      const { scalar } = parseType(type);
      const stride = 16 * attributes.length;
      gl.enableVertexAttribArray(location);
      gl.vertexAttribDivisor(location, source.draw?.isPerInstance ? 1 : 0);
      if (scalar === 'float') gl.vertexAttribPointer(location, 4, GL.FLOAT, false, stride, 16 * index);
      else
        gl.vertexAttribIPointer(location, 4, scalar === 'int' ? GL.INT : GL.UNSIGNED_INT, stride, 16 * index);
    }
  }

  /** Gives each uniform block a buffer slot, and each texture a unit. */
  #assignSlots(): void {
    const { gl } = this.context;
    const program = this.#program;
    const indices = Array.from({ length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS) }, (_, i) => i);
    const blockOf: number[] = gl.getActiveUniforms(program, indices, GL.UNIFORM_BLOCK_INDEX);
    const names = indices.map((index) => gl.getActiveUniform(program, index)?.name ?? '');
    gl.useProgram(program);
    const assigned = new Set<number>();
    // A resource that both stages use has a name in each.
    for (const [index, name] of names.entries()) {
      const binding = bindingsOf(this.source).find((each) =>
        name.includes(`_group_${each.group}_binding_${each.binding}_`),
      );
      const block = blockOf[index];
      if (!binding || block === undefined) continue;
      if (isChannel(binding)) {
        gl.uniform1i(gl.getUniformLocation(program, name), this.#textures.push(binding) - 1);
      } else if (!assigned.has(block)) {
        assigned.add(block);
        gl.uniformBlockBinding(program, block, this.#blocks.push({ binding, buffer: gl.createBuffer() }) - 1);
      }
    }
  }

  /**
   * A GL shader is drawn as GL would draw it, and its picture is turned over afterwards. Drawn upside down, it
   * would take its derivatives along the other row of each 2×2 pixels, which ES 3.00 has no way to correct.
   */
  run(call: Call): void {
    const target = call.target as WebGlTexture;
    if (!this.source.isFlipped) {
      this.#draw(call, target);
      return;
    }
    const upright = this.#uprightLike(target);
    if (!call.clear) upright.copyFrom(target, 'flipped');
    this.#draw(call, upright);
    target.copyFrom(upright, 'flipped');
  }

  #uprightLike({ shape }: WebGlTexture): WebGlTexture {
    const known = this.#upright;
    if (known?.shape.width === shape.width && known.shape.height === shape.height) return known;
    known?.destroy();
    this.#upright = new WebGlTexture(this.context, shape);
    return this.#upright;
  }

  #draw(call: Call, target: WebGlTexture): void {
    const { gl } = this.context;
    const { width, height } = target.shape;
    this.#bindResources(call);
    gl.useProgram(this.#program);
    // Turning y over makes counter-clockwise triangles clockwise.
    gl.frontFace(this.source.isFlipped ? GL.CCW : GL.CW);
    target.attach(GL.DRAW_FRAMEBUFFER, call.layer);
    gl.viewport(0, 0, width, height);
    if (this.source.vertex) {
      this.#depth ??= gl.createRenderbuffer();
      gl.bindRenderbuffer(GL.RENDERBUFFER, this.#depth);
      gl.renderbufferStorage(GL.RENDERBUFFER, GL.DEPTH_COMPONENT24, width, height);
      gl.framebufferRenderbuffer(GL.DRAW_FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.RENDERBUFFER, this.#depth);
    }
    if (call.clear) gl.clear(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT);

    gl.bindVertexArray(this.#attributes);
    const [count, instances] = countsOf(this.source, call.vertices);
    const { topology = 'triangle-list', blend = 'none' } = this.source.draw ?? {};
    if (this.#vertices !== call.vertices) {
      this.#vertices = call.vertices;
      gl.bindBuffer(GL.ARRAY_BUFFER, this.#vertexBuffer);
      gl.bufferData(GL.ARRAY_BUFFER, call.vertices, GL.STATIC_DRAW);
      gl.bufferData(GL.ELEMENT_ARRAY_BUFFER, firstVertexLast(count - (count % 3)), GL.STATIC_DRAW);
    }
    if (blend !== 'none') {
      const kept = blend === 'add' ? GL.ONE : GL.ONE_MINUS_SRC_ALPHA;
      gl.enable(GL.BLEND);
      gl.blendFuncSeparate(GL.SRC_ALPHA, kept, GL.ONE, kept);
      gl.depthMask(false);
    }
    if (topology === 'triangle-list')
      gl.drawElementsInstanced(GL.TRIANGLES, count - (count % 3), GL.UNSIGNED_INT, 0, instances);
    else gl.drawArraysInstanced(MODES[topology], 0, count, instances);
    gl.disable(GL.BLEND);
    gl.depthMask(true);
    gl.framebufferRenderbuffer(GL.DRAW_FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.RENDERBUFFER, null);
  }

  #bindResources(call: Call): void {
    const { gl } = this.context;
    for (const [slot, { binding, buffer }] of this.#blocks.entries()) {
      gl.bindBufferBase(GL.UNIFORM_BUFFER, slot, buffer);
      gl.bufferData(GL.UNIFORM_BUFFER, call.uniforms(binding), GL.DYNAMIC_DRAW);
    }
    // Updating a texture changes what the texture units hold, so none is bound until all are ready.
    const ready = this.#textures.map(({ name }) => {
      const sampling = call.sampling(name);
      const isInterpolated = !this.source.unfiltered.includes(name);
      return {
        texture: (sampling.texture as WebGlTexture).readable(sampling.filter, isInterpolated),
        sampler: this.context.sampler(sampling, isInterpolated),
      };
    });
    for (const [unit, { texture, sampler }] of ready.entries()) {
      gl.activeTexture(GL.TEXTURE0 + unit);
      gl.bindSampler(unit, sampler);
      texture.bind();
    }
  }

  rest(): void {
    this.context.gl.deleteRenderbuffer(this.#depth ?? null);
    this.#upright?.destroy();
    this.#depth = undefined;
    this.#upright = undefined;
  }

  destroy(): void {
    const { gl } = this.context;
    for (const { buffer } of this.#blocks) gl.deleteBuffer(buffer);
    gl.deleteBuffer(this.#vertexBuffer);
    gl.deleteBuffer(this.#indexBuffer);
    gl.deleteVertexArray(this.#attributes);
    gl.deleteProgram(this.#program);
    this.rest();
  }
}
