// Draws any project away from the screen, so that two can be compared.
import { ask } from '../../compiler/shared';
import type { Project } from '../../project/model';
import type { Size } from '../../render/core/backend';
import type { Scene } from '../../render/core/scene';
import { type Floats, floatsOf } from '../../render/floats';
import { hasMemory } from '../../render/memory';
import { record } from '../../render/offline';
import type { Renderer } from '../../render/renderer';
import { type Build, buildProject, CompileError } from '../../scene/build';
import { controlsOf, controlValue } from '../../scene/controls';
import type { Workspace } from './workspace';

/** A project that keeps state is drawn from empty buffers, for this many frames. */
const FRAMES_WITH_STATE = 8;
const TIMED_FRAMES = 5;

export interface Moment extends Size {
  time: number;
}

export interface Photograph {
  picture: Floats;
  /** The least time of a few frames, where that was asked for. */
  milliseconds?: number;
  /** Whether that is the GPU's own time, and not the wait for the frame. */
  isGpuTime: boolean;
}

/** The preview's time, and its shape at no more than this width. */
export function momentOf({ player }: Workspace, mostWidth: number): Moment {
  const { time, width, height } = player.still;
  const scale = Math.min(1, mostWidth / width);
  return { time, width: Math.round(width * scale), height: Math.ceil(height * scale) };
}

/** Rejects with the errors where the project has no scene. */
export async function sceneOf(project: Project, previous?: Build): Promise<Scene> {
  const { scene, diagnostics } = await buildProject(ask, project, previous);
  if (!scene) throw new CompileError(diagnostics);
  return scene;
}

export async function photograph(
  project: Project,
  scene: Scene,
  moment: Moment,
  isTimed = false,
): Promise<Photograph> {
  const controls = controlsOf(project, scene);
  const uniforms = new Map(controls.map((control) => [control.name, controlValue(control, project)]));
  const frames = scene.passes.length > 1 || hasMemory(scene) ? FRAMES_WITH_STATE : 1;
  const times: number[] = [];
  let isGpuTime = true;
  let image: ImageData | undefined;
  const timeLastFrame = async (renderer: Renderer, index: number) => {
    const frame = renderer.lastFrame;
    if (!isTimed || !frame || index < frames - 1) return;
    image = await renderer.readImage();
    while (times.length < TIMED_FRAMES) {
      const start = performance.now();
      const onGpu = await renderer.backend.measure(() => renderer.draw(frame, false));
      isGpuTime &&= onGpu !== undefined;
      times.push(onGpu ?? performance.now() - start);
    }
  };
  const last = await record(scene, uniforms, { ...moment, frames, rate: 60 }, timeLastFrame);
  const picture = floatsOf(image ?? last);
  return { picture, isGpuTime, milliseconds: isTimed ? Math.min(...times) : undefined };
}
