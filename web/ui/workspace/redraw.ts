// Draws the frame in view over again, with one tab compiled another way.

import { ask } from '../../compiler/shared';
import type { Request } from '../../compiler/types';
import { findPass } from '../../project/edit';
import type { PassName } from '../../project/model';
import { type Backend, narrowed, type Shader } from '../../render/core/backend';
import { drawFloats, type Floats } from '../../render/floats';
import type { Replay } from '../../render/renderer';
import { shaderOf, translationOf, vertexRequest } from '../../scene/build';
import type { Workspace } from './workspace';

const NO_PICTURE = 'This needs a picture, and the preview has none.';

export async function shaderFor({ api }: Backend, request: Request): Promise<Shader> {
  const summary = await ask('summary', request);
  const shader = shaderOf({ request, summary });
  if (!shader) throw new Error(summary.diagnostics.find(({ severity }) => severity === 'error')?.message);
  if (api !== 'WebGL2') return shader;
  const stage = request.options?.stage === 'vertex' ? 'vertex' : 'fragment';
  return { ...shader, webgl: await translationOf(ask, request, stage) };
}

/** Pauses the preview, and gives what its last frame fed to a tab's shader. */
export async function replayOf({ player }: Workspace, tab: PassName, part?: number): Promise<Replay> {
  if (player.status.isPlaying) player.pause();
  await player.idle();
  const replay = player.renderer?.replay(tab === 'Vertex' ? 'Image' : tab, part);
  if (!replay) throw new Error(NO_PICTURE);
  return replay;
}

export async function redraw(workspace: Workspace, replay: Replay, request: Request): Promise<Floats> {
  const { backend, source } = replay;
  const whole = await shaderFor(backend, request);
  if (request.options?.stage === 'vertex') return drawFloats(replay, { ...source, vertex: whole });
  const like = ({ entry }: Shader): Shader =>
    entry ? { ...narrowed(whole, entry), webgl: whole.webgl } : whole;
  if (source.vertex?.entry) {
    // The fragment shader is a stand-in, with no `entry`, where the module has none of its own.
    const shader = source.shader.entry ? like(source.shader) : source.shader;
    const webgl = whole.webgl && (await translationOf(ask, request, 'vertex'));
    return drawFloats(replay, { ...source, shader, vertex: { ...like(source.vertex), webgl } });
  }
  const shader = like(source.shader);
  // The vertex shader binds after whatever this fragment shader does.
  const project = workspace.running.peek()?.project;
  const pass = source.vertex && project && findPass(project, 'Vertex');
  const vertex = pass && project && (await shaderFor(backend, vertexRequest(project, pass, shader)));
  return drawFloats(replay, { ...source, shader, vertex });
}

export function withPasses(request: Request, passes: string[]): Request {
  return { ...request, options: { ...request.options, passes } };
}
