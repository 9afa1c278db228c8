// The backend on WebGL2, for where WebGPU is missing or refuses a shader. One context draws for every canvas.
import { type Backend, PreviewError } from '../core/backend';
import { Context } from './context';
import { WebGlProgram } from './program';
import { WebGlTexture } from './texture';

const GL = WebGL2RenderingContext;

const ERRORS = [
  'INVALID_ENUM',
  'INVALID_VALUE',
  'INVALID_OPERATION',
  'INVALID_FRAMEBUFFER_OPERATION',
  'OUT_OF_MEMORY',
] as const;

async function finish(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(GL.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.clientWaitSync(fence, 0, 0) === GL.TIMEOUT_EXPIRED) {
    await new Promise((resolve) => setTimeout(resolve));
  }
  gl.deleteSync(fence);
}

/** WebGL2 skips a call that it refuses, and would leave a black picture with no word of why. */
function throwIfRefused(gl: WebGL2RenderingContext): void {
  const code = gl.getError();
  const name = ERRORS.find((name) => GL[name] === code);
  if (name)
    throw new PreviewError(`WebGL2 did not draw the frame (${name}). The browser’s console says why.`);
}

export function openWebGl(): Backend | undefined {
  const surface = document.createElement('canvas');
  const gl = surface.getContext('webgl2', { antialias: false, depth: false });
  if (!gl) return undefined;
  const context = new Context(gl);

  return {
    api: 'WebGL2',
    maxTextureSize: gl.getParameter(GL.MAX_TEXTURE_SIZE),
    lost: new Promise((resolve) => surface.addEventListener('webglcontextlost', resolve)),
    createTexture: (shape) => new WebGlTexture(context, shape),
    createProgram: async (source) => new WebGlProgram(context, source),
    destroy: () => gl.getExtension('WEBGL_lose_context')?.loseContext(),

    async measure(work) {
      work();
      await finish(gl);
      throwIfRefused(gl);
      return undefined;
    },

    present(texture: WebGlTexture, canvas, alpha) {
      const { width, height } = texture.shape;
      if (surface.width !== width || surface.height !== height) Object.assign(surface, { width, height });
      gl.bindFramebuffer(GL.DRAW_FRAMEBUFFER, null);
      context.blitter.draw(alpha, texture.texture, texture.shape);
      const screen = canvas.getContext('2d') as CanvasRenderingContext2D;
      screen.clearRect(0, 0, width, height);
      screen.drawImage(surface, 0, 0);
    },
  };
}
