// Programs on WebGL2, from naga's GLSL. naga names each resource after its group and binding,
// and each varying after its location.
import type { Binding, Varying } from '../../compiler/types';
import {
  attributeLocations,
  bindingsOf,
  type Call,
  entryPoint,
  PreviewError,
  type Program,
  type ProgramSource,
  type StorageContents,
  vertexCount,
} from '../backend';
import { parseType } from '../layout';
import type { WebGlTexture } from './texture';

const GL = WebGL2RenderingContext;

/** A vertex shader that hands its attributes on. As naga's do, it turns y over, so that row 0 is the top. */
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
    void main() { gl_Position = position * vec4(1, -1, 1, 1); ${copies.join(' ')} }`;
}

export function link(gl: WebGL2RenderingContext, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].map((text, index) => {
    const shader = gl.createShader(index === 0 ? GL.VERTEX_SHADER : GL.FRAGMENT_SHADER) as WebGLShader;
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
    return shader;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, GL.LINK_STATUS)) return program;
  const log = shaders.map((shader) => gl.getShaderInfoLog(shader)).join('') || gl.getProgramInfoLog(program);
  gl.deleteProgram(program);
  throw new PreviewError(`WebGL2: ${log}`);
}

export class WebGlProgram implements Program {
  readonly #program: WebGLProgram;
  readonly #blocks: { binding: Binding; buffer: WebGLBuffer }[] = [];
  readonly #textures: Binding[] = [];
  readonly #attributes: WebGLVertexArrayObject;
  readonly #vertexBuffer: WebGLBuffer;
  readonly #depth?: WebGLRenderbuffer;
  #vertices?: Float32Array;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly source: ProgramSource,
  ) {
    const { shader, vertex } = source;
    const fragment = entryPoint(shader, 'fragment');
    const vertexText = vertex ? vertex.webgl : passThrough(fragment?.inputs ?? []);
    if (!fragment || !shader.webgl || !vertexText) {
      throw new PreviewError('This shader needs WebGPU, which this browser does not offer.');
    }
    this.#program = link(gl, vertexText, shader.webgl);
    this.#assignSlots();
    this.#depth = vertex && gl.createRenderbuffer();
    this.#attributes = gl.createVertexArray();
    this.#vertexBuffer = gl.createBuffer();
    gl.bindVertexArray(this.#attributes);
    gl.bindBuffer(GL.ARRAY_BUFFER, this.#vertexBuffer);
    const locations = attributeLocations(source);
    for (const [index, location] of locations.entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 4, GL.FLOAT, false, 16 * locations.length, 16 * index);
    }
  }

  /** Gives each uniform block a buffer slot, and each texture a unit. */
  #assignSlots(): void {
    const { gl } = this;
    const program = this.#program;
    const indices = Array.from({ length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS) }, (_, i) => i);
    const blockOf: number[] = gl.getActiveUniforms(program, indices, GL.UNIFORM_BLOCK_INDEX);
    const names = indices.map((index) => gl.getActiveUniform(program, index)?.name ?? '');
    gl.useProgram(program);
    for (const binding of bindingsOf(this.source)) {
      const index = names.findIndex((name) =>
        name.includes(`_group_${binding.group}_binding_${binding.binding}_`),
      );
      const [name, block] = [names[index], blockOf[index]];
      if (name === undefined || block === undefined) continue;
      if (binding.kind === 'texture') {
        gl.uniform1i(gl.getUniformLocation(program, name), this.#textures.push(binding) - 1);
      } else {
        gl.uniformBlockBinding(program, block, this.#blocks.push({ binding, buffer: gl.createBuffer() }) - 1);
      }
    }
  }

  run(call: Call): void {
    const { gl } = this;
    const { width, height } = call.target.shape;
    gl.useProgram(this.#program);
    this.#bindResources(call);
    (call.target as WebGlTexture).attach(GL.DRAW_FRAMEBUFFER, call.layer);
    gl.viewport(0, 0, width, height);
    if (this.#depth) {
      gl.bindRenderbuffer(GL.RENDERBUFFER, this.#depth);
      gl.renderbufferStorage(GL.RENDERBUFFER, GL.DEPTH_COMPONENT24, width, height);
      gl.framebufferRenderbuffer(GL.DRAW_FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.RENDERBUFFER, this.#depth);
    }
    if (call.clear) gl.clear(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT);

    gl.bindVertexArray(this.#attributes);
    if (this.#vertices !== call.vertices) {
      this.#vertices = call.vertices;
      gl.bindBuffer(GL.ARRAY_BUFFER, this.#vertexBuffer);
      gl.bufferData(GL.ARRAY_BUFFER, call.vertices, GL.STATIC_DRAW);
    }
    gl.drawArrays(GL.TRIANGLES, 0, vertexCount(call.vertices, attributeLocations(this.source).length));
    gl.framebufferRenderbuffer(GL.DRAW_FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.RENDERBUFFER, null);
  }

  #bindResources(call: Call): void {
    const { gl } = this;
    for (const [slot, { binding, buffer }] of this.#blocks.entries()) {
      gl.bindBufferBase(GL.UNIFORM_BUFFER, slot, buffer);
      gl.bufferData(GL.UNIFORM_BUFFER, call.uniforms(binding), GL.DYNAMIC_DRAW);
    }
    for (const [unit, { name }] of this.#textures.entries()) {
      const sampling = call.sampling(name);
      gl.activeTexture(GL.TEXTURE0 + unit);
      (sampling.texture as WebGlTexture).bind(sampling);
    }
  }

  /** WebGL2 has no storage buffers. */
  async readStorage(): Promise<StorageContents[]> {
    return [];
  }

  clearStorage(): void {}

  destroy(): void {
    const { gl } = this;
    for (const { buffer } of this.#blocks) gl.deleteBuffer(buffer);
    gl.deleteBuffer(this.#vertexBuffer);
    gl.deleteVertexArray(this.#attributes);
    gl.deleteRenderbuffer(this.#depth ?? null);
    gl.deleteProgram(this.#program);
  }
}
