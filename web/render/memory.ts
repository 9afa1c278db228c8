// Whether a frame of a scene depends on the frames before it.
import { remembers, type Scene, type ScenePass, slotsOf } from './core/scene';
import { channelFor } from './prepare';

/** No more frames than this are replayed, however quick they are. */
export const MOST_REPLAYED_FRAMES = 3600;

/** Whether the pass reads itself or a later pass, which hold the frame before. */
function readsLastFrame(pass: ScenePass, { passes }: Scene): boolean {
  const notYetDrawn = passes.slice(passes.indexOf(pass)).map(({ name }) => name);
  return slotsOf(pass).some((slot) => {
    const { input } = channelFor(pass.channels[slot.channel], slot);
    return input.kind === 'pass' && notYetDrawn.includes(input.pass);
  });
}

export function hasMemory(scene: Scene): boolean {
  return scene.passes.some((pass) => remembers(pass) || readsLastFrame(pass, scene));
}
