// A project of format version 1 keeps that version's defaults, for as long as its picture may depend on them.
import type { Project } from '../project/model';
import { bindingsOf } from '../render/core/backend';
import type { Scene } from '../render/core/scene';
import type { controlsOf } from './controls';

export function withTodaysDefaults({ legacy: _, ...project }: Project): Project {
  return project;
}

/** `running` is the project's last scene, where it has had one. `findControls` is given if it may have controls. */
export function mayNeedOldDefaults(
  running: { project: Project; scene: Scene } | undefined,
  findControls: typeof controlsOf | undefined,
): boolean {
  if (!running) return true;
  const { project, scene } = running;
  const isPlain = scene.passes.every(
    (pass) =>
      !pass.vertex &&
      pass.shader.reflection.entryPoints.every(({ stage }) => stage === 'fragment') &&
      bindingsOf(pass).every(({ kind }) => kind !== 'storage-buffer'),
  );
  const controls = (of: Project) => JSON.stringify(findControls?.(of, scene));
  return !isPlain || scene.resemblesHost || controls(project) !== controls(withTodaysDefaults(project));
}
