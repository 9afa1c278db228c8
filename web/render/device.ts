// The backends that every preview on a page shares. After one is lost, the next caller gets a new one.
import type { Backend } from './core/backend';
import { openWebGpu } from './webgpu/backend';

type Opener = () => Promise<Backend | undefined>;

function shared(open: Opener): Opener {
  let opening: Promise<Backend | undefined> | undefined;
  const forget = () => {
    opening = undefined;
  };
  return () => {
    if (!opening) {
      opening = open();
      opening.then((backend) => backend?.lost.then(forget), forget);
    }
    return opening;
  };
}

/** Each gives nothing where the browser does not offer that API. */
export const sharedWebGpu: Opener = shared(openWebGpu);
export const sharedWebGl: Opener = shared(async () => {
  // The backend's modules name this class as they load.
  if (typeof WebGL2RenderingContext === 'undefined') return undefined;
  return (await import('./webgl/backend')).openWebGl();
});
