// Frames at a fixed time step, away from the screen: for snapshots and clips.
import type { Size } from './core/backend';
import { FIRST_ORBIT, type Orbit } from './core/camera';
import type { Frame } from './core/inputs';
import type { Scene } from './core/scene';
import { loadWithFallback } from './fallback';
import { Renderer } from './renderer';

/** So that the same take always gives the same frames. */
const FIXED_DATE = new Date(2020, 1, 2, 1);

export interface Take extends Size {
  time: number;
  frames: number;
  rate: number;
  orbit?: Orbit;
  /** `iDate` runs on from this. Without it, `iDate` stands still. */
  startDate?: Date;
}

function checkSize({ width, height }: Size, limit: number): void {
  const isValid = (side: number) => Number.isInteger(side) && side >= 1 && side <= limit;
  if (isValid(width) && isValid(height)) return;
  throw new RangeError(`The width and the height must be whole numbers from 1 to ${limit}.`);
}

type EachFrame = (renderer: Renderer, index: number) => Promise<void>;

async function runTake(renderer: Renderer, take: Take, eachFrame?: EachFrame): Promise<ImageData> {
  const { backend } = renderer;
  const { rate, startDate, orbit = FIRST_ORBIT } = take;
  checkSize(take, backend.maxTextureSize);
  renderer.clearBuffers();
  renderer.resize(take);
  for (let index = 0; index < take.frames; index++) {
    const time = take.time + index / rate;
    const date = startDate ? new Date(Number(startDate) + (1000 * index) / rate) : FIXED_DATE;
    const idle = { mouse: [0, 0, 0, 0], pointer: [0, 0] } as const;
    const frame: Frame = { ...idle, time, date, delta: 1 / rate, index, rate, orbit };
    await Promise.all(renderer.feeds.all.map((feed) => feed.seek?.(time)));
    await backend.measure(() => renderer.draw(frame, false));
    await eachFrame?.(renderer, index);
  }
  return renderer.readImage();
}

/** Loads the scene once, runs each take from empty buffers with no input, and gives the last frame of each. */
export async function recordEach(
  scene: Scene,
  uniforms: Renderer['uniforms'],
  takes: Take[],
  eachFrame?: EachFrame,
): Promise<ImageData[]> {
  const { renderer } = await loadWithFallback(scene, (backend) => new Renderer(backend));
  try {
    renderer.uniforms = uniforms;
    const images: ImageData[] = [];
    for (const take of takes) images.push(await runTake(renderer, take, eachFrame));
    return images;
  } finally {
    renderer.unload();
  }
}

/** One take. `eachFrame` may read each frame; the last is given back. */
export async function record(
  scene: Scene,
  uniforms: Renderer['uniforms'],
  take: Take,
  eachFrame?: EachFrame,
): Promise<ImageData> {
  return (await recordEach(scene, uniforms, [take], eachFrame))[0] as ImageData;
}
