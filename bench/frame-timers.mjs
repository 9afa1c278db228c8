// The browser's side of `frames`. The function is sent there as text, so it can use nothing outside itself.

/** @param {{ width: number, height: number }} size */
export async function prepareTimers({ width, height }) {
  const textureSide = 64;
  /** @type {Record<string, number[]>} */
  const values = { iResolution: [width, height, 1], iTime: [2.5] };
  const texels = Uint8Array.from(
    { length: 4 * textureSide ** 2 },
    (_, index) => Math.imul(index, 2654435761) >>> 24,
  );

  /** @param {() => unknown} draw must wait for its frame. The first, which compiles, is not timed. */
  async function frameTime(draw) {
    const times = [];
    for (let frame = 0; frame < 4; frame++) {
      const start = performance.now();
      await draw();
      times.push(performance.now() - start);
    }
    return Math.min(...times.slice(1));
  }

  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter?.requestDevice();
  const gl = new OffscreenCanvas(width, height).getContext('webgl2', { antialias: false });
  if (!adapter || !device || !gl) throw new Error('This needs both WebGPU and WebGL2.');

  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, textureSide, textureSide, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);

  /** @param {string} source */
  const webGl = async (source) => {
    const corners = `#version 300 es
      void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
    const program = gl.createProgram();
    for (const [index, text] of [corners, source].entries()) {
      const shader = /** @type {WebGLShader} */ (
        gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)
      );
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return undefined;
    gl.useProgram(program);
    gl.uniform3fv(gl.getUniformLocation(program, 'iResolution'), values.iResolution ?? []);
    gl.uniform1fv(gl.getUniformLocation(program, 'iTime'), values.iTime ?? []);
    return frameTime(() => {
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    });
  };

  const format = 'rgba8unorm';
  const usage =
    GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const target = device.createTexture({ size: [width, height], format, usage });
  const texture = device.createTexture({ size: [textureSide, textureSide], format, usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: 4 * textureSide }, texture);
  const corners = device.createShaderModule({
    code: `@vertex fn main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
      return vec4f(select(vec2f(-1), vec2f(3), vec2(corner) == vec2u(1, 2)), 0, 1);
    }`,
  });

  /**
   * @param {import('../web/compiler/types').Binding} binding
   * @returns {GPUBindingResource}
   */
  const resourceFor = ({ kind, size = 0, members = [] }) => {
    if (kind === 'texture') return texture.createView();
    if (kind === 'sampler') {
      const [filter, wrap] = /** @type {const} */ (['linear', 'repeat']);
      return device.createSampler({
        minFilter: filter,
        magFilter: filter,
        addressModeU: wrap,
        addressModeV: wrap,
      });
    }
    const buffer = device.createBuffer({ size, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
    for (const { name, offset } of members)
      device.queue.writeBuffer(buffer, offset, new Float32Array(values[name] ?? []));
    return { buffer };
  };

  /** @param {{ wgsl: string, reflection: import('../web/compiler/types').Reflection }} shader */
  const webGpu = async ({ wgsl, reflection }) => {
    const fragment = {
      module: device.createShaderModule({ code: wgsl }),
      targets: [{ format: target.format }],
    };
    // An automatic layout would lack the sampler of a channel that is only fetched from.
    const layout = device.createBindGroupLayout({
      entries: reflection.bindings.map(({ binding, kind }) => ({
        binding,
        visibility: GPUShaderStage.FRAGMENT,
        [kind === 'texture' || kind === 'sampler' ? kind : 'buffer']: {},
      })),
    });
    const pipeline = await device.createRenderPipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      vertex: { module: corners },
      fragment,
    });
    const entries = reflection.bindings.map((binding) => ({
      binding: binding.binding,
      resource: resourceFor(binding),
    }));
    device.pushErrorScope('validation');
    const group = device.createBindGroup({ layout, entries });
    const time = await frameTime(() => {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.draw(3);
      pass.end();
      device.queue.submit([encoder.finish()]);
      return device.queue.onSubmittedWorkDone();
    });
    return (await device.popErrorScope()) ? undefined : time;
  };

  const renderer = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  const hardware = `WebGPU: ${adapter.info.vendor} ${adapter.info.architecture}\nWebGL2: ${gl.getParameter(renderer)}`;
  return { hardware, webGl, webGpu };
}
