// The backend on WebGL2, for browsers without WebGPU. One context draws for every canvas.
import type { Backend } from '../backend';
import { link, WebGlProgram } from './program';
import { WebGlTexture } from './texture';

const CORNER = `#version 300 es
void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }`;

const PRESENT = `#version 300 es
precision highp float;
uniform sampler2D picture;
uniform float leastAlpha;
out vec4 color;
void main() {
  color = texelFetch(picture, ivec2(gl_FragCoord.x, float(textureSize(picture, 0).y) - gl_FragCoord.y), 0);
  color.a = max(color.a, leastAlpha);
}`;

export function openWebGl(): Backend | undefined {
  const surface = document.createElement('canvas');
  const gl = surface.getContext('webgl2', { antialias: false, depth: false });
  if (!gl) return undefined;
  gl.getExtension('EXT_color_buffer_float');
  // Only a framebuffer with a depth attachment is tested.
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.LEQUAL);
  const presenter = link(gl, CORNER, PRESENT);

  return {
    api: 'WebGL2',
    maxTextureSize: gl.getParameter(gl.MAX_TEXTURE_SIZE),
    lost: new Promise((resolve) => surface.addEventListener('webglcontextlost', resolve)),
    createTexture: (shape) => new WebGlTexture(gl, shape),
    createProgram: async (source) => new WebGlProgram(gl, source),
    destroy: () => gl.getExtension('WEBGL_lose_context')?.loseContext(),

    async measure(work) {
      work();
      const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      gl.flush();
      while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) {
        await new Promise((resolve) => setTimeout(resolve));
      }
      gl.deleteSync(fence);
      return undefined;
    },

    present(texture: WebGlTexture, canvas, alpha) {
      const { width, height } = texture.shape;
      if (surface.width !== width || surface.height !== height) Object.assign(surface, { width, height });
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
      gl.viewport(0, 0, width, height);
      gl.useProgram(presenter);
      gl.uniform1f(gl.getUniformLocation(presenter, 'leastAlpha'), alpha === 'opaque' ? 1 : 0);
      gl.activeTexture(gl.TEXTURE0);
      texture.bind({ filter: 'nearest', wrap: 'clamp' });
      gl.bindVertexArray(null);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      const context = canvas.getContext('2d');
      context?.clearRect(0, 0, width, height);
      context?.drawImage(surface, 0, 0);
    },
  };
}
