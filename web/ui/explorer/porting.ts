// What the Port pane does with the open project.
import { ask } from '../../compiler/shared';
import type { Member, PortAnswer } from '../../compiler/types';
import { type Destination, isPreset, type PlainLanguage } from '../../port/destinations';
import { filesOf, portPasses, projectOf, type ReadableLanguage } from '../../port/project';
import { wrappedPort } from '../../port/wrap';
import { InputError, type Project } from '../../project/model';
import { inputFor, restingValue } from '../../render/core/inputs';
import type { Scene } from '../../render/core/scene';
import { type Floats, floatsOf } from '../../render/floats';
import { record } from '../../render/offline';
import { type Build, buildProject, type CompiledPass, CompileError } from '../../scene/build';
import { ownName, uniformsOf } from '../../scene/controls';
import { saveFile } from '../widgets/files';
import { tabOf } from '../workspace/pipeline';
import { replayOf } from '../workspace/redraw';
import type { Workspace } from '../workspace/workspace';

/** Enough frames for a fault in the wiring of buffers to show. */
const FRAMES_WITH_BUFFERS = 8;

export async function portOf(
  workspace: Workspace,
  compiled: CompiledPass,
  to: Destination,
): Promise<PortAnswer> {
  if (!isPreset(to)) return ask('port', compiled.request, { to: to.to });
  if ((workspace.build.peek()?.passes.size ?? 1) > 1) {
    throw new InputError(
      'A preset wraps one fragment shader. Choose a language to port this project’s passes as files.',
    );
  }
  await workspace.player.idle();
  const replay = workspace.player.renderer?.replay(tabOf(compiled));
  const valuesOf = (member: Member) =>
    replay?.valuesOf(member) ?? workspace.uniforms.peek().get(member.name) ?? restingValue(member);
  return wrappedPort(ask, compiled, to, { title: workspace.project.peek().title, valuesOf });
}

export async function savePasses(workspace: Workspace, language: PlainLanguage): Promise<void> {
  const build = await workspace.built();
  const files = filesOf(build.project, await portPasses(ask, build, language.to), language);
  const { strToU8, zipSync } = await import('fflate');
  const entries = [...files].map(([name, text]) => [name, strToU8(text)]);
  saveFile(
    `${workspace.project.peek().title} ${language.label}`,
    'zip',
    zipSync(Object.fromEntries(entries)) as BlobPart,
  );
}

/** What the source's controls and its host give each uniform of the port, whose block may have another name. */
function valuesFor(workspace: Workspace, port: Scene, keepsClock: boolean): Project['uniforms'] {
  const source = workspace.running.peek()?.scene;
  const replay = workspace.player.renderer?.replay('Image');
  const known = new Map<string, readonly number[]>();
  for (const member of source ? uniformsOf(source) : []) {
    const values = member.feed ? replay?.valuesOf(member) : workspace.uniforms.peek().get(member.name);
    if (values) known.set(ownName(member.name), values);
  }
  const entries = uniformsOf(port).flatMap((member) => {
    const values = keepsClock && inputFor(member) ? undefined : known.get(ownName(member.name));
    return values ? [[member.name, [...values]]] : [];
  });
  return Object.fromEntries(entries);
}

async function buildPort(workspace: Workspace, to: ReadableLanguage): Promise<Build> {
  const passes = await portPasses(ask, await workspace.built(), to);
  return buildProject(ask, projectOf(workspace.project.peek(), passes, to));
}

export async function openPort(workspace: Workspace, to: ReadableLanguage, label: string): Promise<void> {
  const { project, scene } = await buildPort(workspace, to);
  const uniforms = scene ? valuesFor(workspace, scene, true) : project.uniforms;
  const title = `${project.title} in ${label}`;
  workspace.openAnother({ project: { ...project, title, uniforms }, view: { tab: 'Image', output: 'ir' } });
}

/** Pauses the preview, and draws the source and then its port afresh, at the preview's time and size. */
export async function drawBoth(workspace: Workspace, to: ReadableLanguage): Promise<[Floats, Floats]> {
  const source = await workspace.finished();
  const { width, height, time, orbit } = (await replayOf(workspace, 'Image')).at;
  const { scene, diagnostics } = await buildPort(workspace, to);
  if (!scene) throw new CompileError(diagnostics);
  const frames = source.passes.length > 1 ? FRAMES_WITH_BUFFERS : 1;
  const take = { width, height, time, orbit, frames, rate: 60 };
  const values = new Map(Object.entries(valuesFor(workspace, scene, false)));
  return workspace.alone(async () => [
    floatsOf(await record(source, workspace.uniforms.peek(), take)),
    floatsOf(await record(scene, values, take)),
  ]);
}
