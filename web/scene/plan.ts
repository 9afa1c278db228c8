// Works out how to run tabs that hold more than a fragment shader: their draws, kernels and storage.
import type { Ask } from '../compiler/service';
import type { Varying } from '../compiler/types';
import { findPass } from '../project/edit';
import type { Project } from '../project/model';
import { bindingsOf, narrowed, type Shader } from '../render/core/backend';
import { parseType } from '../render/core/layout';
import type { Scene, ScenePass } from '../render/core/scene';
import { type CompiledPass, compiledBehind, shaderOf } from './build';
import { planKernels, planStore } from './compute';
import { chooseEntries, entriesOf, planDraw } from './drawing';
import { hostedScene, hostedStore } from './hosted';

const CHEQUERBOARD = 'vec3f(1.0, 0.6, 0.3) * (1.0 - 0.2 * (dot(floor(at.xy / 16.0), vec2f(1.0)) % 2.0))';

/** For a vertex function that has no fragment function: it shows the first vector output, or else a chequerboard. */
async function standInFragment(ask: Ask, outputs: Varying[]): Promise<CompiledPass> {
  const shown = outputs.find(({ type }) => /^vec[234]$/.test(type));
  const rows = shown ? parseType(shown.type).rows : 0;
  const parameter = shown
    ? `@location(${shown.location}) shown: vec${rows}f`
    : '@builtin(position) at: vec4f';
  const color = shown ? (rows === 2 ? 'abs(shown), 0.5' : 'abs(shown.rgb)') : CHEQUERBOARD;
  const text = `@fragment fn main(${parameter}) -> @location(0) vec4f { return vec4f(${color}, 1.0); }`;
  const request = { sources: [{ name: 'stand-in', text }], options: { lang: 'wgsl' as const } };
  return { request, summary: await ask('summary', request) };
}

interface Stages {
  pass: ScenePass;
  kernels: Shader[];
}

/** Version 1 ran a module's first fragment function, or else its first kernel, and nothing more. */
function version1Stages(pass: ScenePass): Stages {
  const { shader } = pass;
  const isKernel = entriesOf(shader, 'fragment').length === 0 && entriesOf(shader, 'compute').length > 0;
  return { pass, kernels: isKernel ? [shader] : [] };
}

async function stagesOf(
  ask: Ask,
  project: Project,
  pass: ScenePass,
  sources: CompiledPass[],
): Promise<Stages> {
  const module = pass.shader;
  const lang = compiledBehind(module, sources)?.summary.lang;
  if (project.legacy || (lang !== 'wgsl' && module.reflection.entryPoints.length === 1))
    return version1Stages(pass);
  const kernels = entriesOf(module, 'compute').map(({ name }) => narrowed(module, name));
  const entries = pass.name.startsWith('Compute')
    ? {}
    : chooseEntries(module, findPass(project, pass.name)?.drawing ?? {});
  const vertex = pass.vertex ?? (entries.vertex && narrowed(module, entries.vertex.name));
  let fragment = entries.fragment && narrowed(module, entries.fragment.name);
  if (!fragment && entries.vertex) {
    const standIn = await standInFragment(ask, entries.vertex.outputs);
    sources.push(standIn);
    fragment = shaderOf(standIn);
  }
  return { pass: { ...pass, shader: fragment ?? kernels[0] ?? module, vertex }, kernels };
}

export async function planScene(
  ask: Ask,
  project: Project,
  scene: Scene,
  sources: CompiledPass[],
): Promise<Scene> {
  const tabs = await Promise.all(scene.passes.map((pass) => stagesOf(ask, project, pass, sources)));
  const shaders = tabs.flatMap(({ pass, kernels }) => [...kernels, pass.shader, pass.vertex ?? []].flat());
  const hosting = sources.find(({ summary }) => summary.hosting)?.summary.hosting;
  const used = shaders.flatMap(({ reflection }) => reflection.bindings);
  const store = {
    ...planStore(project, shaders, hosting),
    ...(hosting && hostedStore(hosting, used, scene.passes.flatMap(bindingsOf))),
  };
  const hostingOf = (shader: Shader) => compiledBehind(shader, sources)?.summary.hosting;
  const hintFor = (shader: Shader) =>
    compiledBehind(shader, sources)?.summary.entryHints.find(
      ({ entry }) => entry === (shader.entry ?? entry),
    );
  const passes = tabs.map(({ pass, kernels }): ScenePass => {
    const { shader: fragment, vertex } = pass;
    const { drawing: chosen = {}, kernels: settings = [] } = findPass(project, pass.name) ?? {};
    const hint = vertex && hintFor(vertex);
    const isTopLeft = scene.origin === 'top-left';
    return {
      ...pass,
      draw: vertex && planDraw(project, store.buffers, { vertex, fragment, hint, chosen, isTopLeft }),
      kernels: planKernels(
        project,
        kernels.map((shader) => ({ shader, hint: hintFor(shader), hosting: hostingOf(shader) })),
        settings,
        store.buffers,
      ),
    };
  });
  const planned = { ...scene, passes, store };
  return hosting ? hostedScene(ask, project, planned, hosting) : planned;
}
