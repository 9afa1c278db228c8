// The backend on WebGPU.
import { type Backend, WebGpuRefusal } from '../core/backend';
import { Context } from './context';
import { requestDevice } from './device';
import { createProgram } from './programs';
import { WebGpuTexture } from './texture';

/** WebGPU skips a command that it refuses, and would leave a black picture with no word of why. */
async function measure({ device, timer }: Context, work: () => void): Promise<number | undefined> {
  device.pushErrorScope('validation');
  const measuring = timer.measure(work);
  const [refusal, milliseconds] = await Promise.all([device.popErrorScope(), measuring]);
  if (refusal) throw new WebGpuRefusal(refusal.message);
  return milliseconds;
}

export async function openWebGpu(): Promise<Backend | undefined> {
  const device = await requestDevice().catch((error: Error) => {
    throw new WebGpuRefusal(error.message);
  });
  if (!device) return undefined;

  const context = new Context(device);
  const configured = new WeakMap<HTMLCanvasElement, GPUCanvasAlphaMode>();
  return {
    api: 'WebGPU',
    maxTextureSize: device.limits.maxTextureDimension2D,
    lost: device.lost,
    createTexture: (shape) => new WebGpuTexture(context, shape),
    createProgram: (source) => createProgram(context, source),
    createStore: async (plan, media) => (await import('./compute')).createStore(context, plan, media),
    measure: (work) => measure(context, work),
    destroy: () => device.destroy(),

    present(texture: WebGpuTexture, canvas, alphaMode) {
      const surface = canvas.getContext('webgpu') as GPUCanvasContext;
      if (configured.get(canvas) !== alphaMode) {
        surface.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode });
        configured.set(canvas, alphaMode);
      }
      const mode = alphaMode === 'opaque' ? 'opaque' : 'copy';
      context.blitter.draw(mode, texture, { texture: surface.getCurrentTexture() });
    },
  };
}
