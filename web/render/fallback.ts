// Chooses the API for a scene: WebGPU, or WebGL2 where the browser has none or refuses the scene's WGSL.
import { type Backend, PreviewError, WebGpuRefusal } from './core/backend';
import type { Scene } from './core/scene';
import { sharedWebGl, sharedWebGpu } from './device';
import type { Renderer } from './renderer';

const NO_GRAPHICS =
  'This browser offers neither WebGPU nor WebGL2, so there is no preview. The compiler still works.';

export interface Loaded {
  renderer: Renderer;
  /** What WebGPU said, where the browser has it and WebGL2 draws all the same. */
  refusal?: string;
}

/** `rendererOn` may give a renderer that runs another scene, which goes on running if this one fails. */
export async function loadWithFallback(
  scene: Scene,
  rendererOn: (backend: Backend) => Renderer,
): Promise<Loaded> {
  const loadOn = async (backend: Backend): Promise<Renderer> => {
    const renderer = rendererOn(backend);
    await renderer.load(scene);
    return renderer;
  };

  let refusal: WebGpuRefusal | undefined;
  try {
    const webGpu = await sharedWebGpu();
    if (webGpu) return { renderer: await loadOn(webGpu) };
  } catch (error) {
    if (!(error instanceof WebGpuRefusal)) throw error;
    refusal = error;
  }

  if (scene.passes.some(({ kernels }) => kernels?.some(({ runs }) => runs !== 'never'))) {
    throw refusal ?? new PreviewError('A compute shader needs WebGPU, which this browser does not offer.');
  }
  const webGl = await sharedWebGl();
  if (!webGl) throw refusal ?? new PreviewError(NO_GRAPHICS);
  try {
    return { renderer: await loadOn(webGl), refusal: refusal?.message };
  } catch (error) {
    throw refusal ? new PreviewError(`${refusal.message}\n\n${(error as Error).message}`) : error;
  }
}
