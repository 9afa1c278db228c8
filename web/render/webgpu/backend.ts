// The backend on WebGPU.
import type { Backend } from '../backend';
import { Context } from './context';
import { createProgram } from './programs';
import { WebGpuTexture } from './texture';

const WANTED_FEATURES: GPUFeatureName[] = ['float32-filterable', 'timestamp-query'];

export async function openWebGpu(): Promise<Backend | undefined> {
  const adapter = await navigator.gpu?.requestAdapter();
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter?.features.has(feature));
  const device = await adapter?.requestDevice({ requiredFeatures }).catch(() => undefined);
  if (!device) return undefined;

  const context = new Context(device);
  const configured = new WeakMap<HTMLCanvasElement, GPUCanvasAlphaMode>();
  return {
    api: 'WebGPU',
    maxTextureSize: device.limits.maxTextureDimension2D,
    lost: device.lost,
    createTexture: (shape) => new WebGpuTexture(context, shape),
    createProgram: (source) => createProgram(context, source),
    measure: (work) => context.timer.measure(work),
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
