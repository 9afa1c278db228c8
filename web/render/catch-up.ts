// Draws the frames that lead up to a paused one, since a link holds no buffer's contents.
import type { Frame } from './core/inputs';
import { hasMemory, MOST_REPLAYED_FRAMES } from './memory';
import type { Renderer } from './renderer';

const BUDGET_MS = 5000;
/** The first frames include the GPU's warming up, so they are drawn whatever they cost. */
const UNTIMED_FRAMES = 8;
/** The page gets to run between batches. */
const BATCH_MS = 100;

/**
 * Draws each frame between the renderer's last and `goal`, at even steps of time and with the goal's mouse.
 * Gives false if that would take too long. It stops early once `isWanted` gives false.
 */
export async function catchUp(renderer: Renderer, goal: Frame, isWanted: () => boolean): Promise<boolean> {
  const { scene, lastFrame } = renderer;
  let index = lastFrame ? lastFrame.index + 1 : 0;
  // A buffer that nothing feeds back into may still be filled only at the start, once for each of its textures.
  const end = scene && hasMemory(scene) ? goal.index : Math.min(goal.index, 2);
  if (end - index > MOST_REPLAYED_FRAMES) return false;

  const delta = lastFrame ? goal.delta : goal.time / goal.index;
  const deadline = performance.now() + BUDGET_MS;
  let batch = UNTIMED_FRAMES / 2;
  for (let drawn = 0; index < end && isWanted(); ) {
    const count = Math.min(batch, end - index);
    const start = performance.now();
    await renderer.backend.measure(() => {
      for (const last = index + count; index < last; index++) {
        renderer.skip({ ...goal, index, delta, time: goal.time - (goal.index - index) * delta });
      }
    });
    drawn += count;
    const now = performance.now();
    const eachFrame = (now - start) / count;
    if (drawn > UNTIMED_FRAMES && now + (end - index) * eachFrame > deadline) return index === end;
    if (now - start < BATCH_MS) batch *= 2;
  }
  return true;
}
