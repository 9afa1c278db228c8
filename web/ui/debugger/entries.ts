// Which of a tab's entry points the debugger can follow.
import type { EntryPoint } from '../../compiler/types';
import { entryPoint } from '../../render/core/backend';
import type { ScenePass } from '../../render/core/scene';
import type { CompiledPass } from '../../scene/build';
import { tabOf } from '../workspace/pipeline';
import type { Workspace } from '../workspace/workspace';

const STAGES = ['fragment', 'compute', 'vertex'];

/** The pass of the scene that runs a tab's code. */
export function passOf({ running }: Workspace, compiled: CompiledPass): ScenePass | undefined {
  const tab = tabOf(compiled);
  return running.value?.scene.passes.find(({ name }) => name === (tab === 'Vertex' ? 'Image' : tab));
}

/** Those that the preview runs, since only they have inputs. The one that makes the picture comes first. */
export function entriesOf({ summary }: CompiledPass, pass: ScenePass | undefined): EntryPoint[] {
  const all = summary.reflection?.entryPoints ?? [];
  if (all.length === 1 || !pass) return all;
  const kernels = pass.kernels?.map(({ shader }) => shader) ?? [];
  const shaders = [pass.shader, pass.vertex ?? [], kernels].flat();
  const isRun = ({ name, stage }: EntryPoint) =>
    shaders.some((shader) => entryPoint(shader, stage)?.name === name);
  return STAGES.flatMap((stage) => all.filter((entry) => entry.stage === stage && isRun(entry)));
}
