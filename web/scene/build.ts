// Compiles a project, pass by pass, into a scene.

import type { Ask } from '../compiler/service';
import type { Diagnostic, PassKind, Request, Summary } from '../compiler/types';
import { findPass } from '../project/edit';
import {
  BUFFER_NAMES,
  CHANNEL_COUNT,
  type Pass,
  type PassName,
  type Project,
  READABLE_PASS_NAMES,
} from '../project/model';
import { entryPoint, type Shader, type Translation } from '../render/core/backend';
import type { Scene, ScenePass } from '../render/core/scene';
import { dimensionOf } from '../render/textures/catalog';

const DRAWING_ORDER = [...READABLE_PASS_NAMES, 'Image', 'Sound'] as const;

export interface CompiledPass {
  request: Request;
  summary: Summary;
}

export interface Build {
  project: Project;
  passes: Map<PassName, CompiledPass>;
  diagnostics: Diagnostic[];
  /** Missing where any pass has an error. */
  scene?: Scene;
}

export class CompileError extends Error {
  constructor(readonly diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    const place = ({ location: at }: Diagnostic) =>
      at ? `${at.file}:${at.start.line}:${at.start.column}: ` : '';
    super(errors.map((error) => `${place(error)}${error.message}`).join('\n'));
  }
}

function kindOf(name: PassName): PassKind {
  if (name.startsWith('Buffer')) return 'buffer';
  return name === 'Cube A' ? 'cube' : name === 'Sound' ? 'sound' : 'image';
}

function requestFor(project: Project, pass: Pass): Request {
  const { opt, fastMath = false, defines = {} } = project;
  const isShadertoy = project.passes.some(({ name }) => name !== 'Image' && name !== 'Vertex');
  const lang = project.language ?? (isShadertoy ? 'shadertoy' : undefined);
  const passes = pass.pipeline?.flatMap(({ name, off }) => (off ? [] : name));
  const common = findPass(project, 'Common');
  const channelType = (index: number) => {
    const input = pass.channels[index]?.input;
    return (input && dimensionOf(input)) ?? null;
  };
  return {
    sources: [...(common ? [common] : []), pass].map(({ name, code }) => ({ name, text: code })),
    options: {
      lang,
      stage: pass.name === 'Image' ? project.stage : undefined,
      opt,
      passes,
      fastMath,
      defines,
    },
    pass: kindOf(pass.name),
    channels: Array.from({ length: CHANNEL_COUNT }, (_, index) => channelType(index)),
  };
}

/** A request in which the tab's text is read, for the editor's questions. */
export function requestOf(project: Project, tab: PassName): Request {
  const pass = findPass(project, tab === 'Common' ? 'Image' : tab);
  if (!pass) return { sources: [] };
  return tab === 'Vertex' ? vertexRequest(project, pass, undefined) : requestFor(project, pass);
}

/** glslCanvas draws `u_buffer0` with the image's own source and `BUFFER_0` defined, and so on. */
function glslCanvasBuffers({ request, summary }: CompiledPass): [PassName, Request][] {
  const text = summary.lang === 'glsl' ? (request.sources.at(-1)?.text ?? '') : '';
  return BUFFER_NAMES.flatMap((name, index): [PassName, Request][] => {
    if (!text.includes(`u_buffer${index}`) || !text.includes(`BUFFER_${index}`)) return [];
    const defines = { ...request.options?.defines, [`BUFFER_${index}`]: '1' };
    return [[name, { ...request, options: { ...request.options, defines }, pass: 'buffer' }]];
  });
}

/** The vertex shader feeds the fragment shader by name, and binds in the groups after it. */
export function vertexRequest(project: Project, vertex: Pass, fragment: Shader | undefined): Request {
  const { sources, options } = requestFor(project, vertex);
  const bindGroup = Math.max(-1, ...(fragment?.reflection.bindings ?? []).map(({ group }) => group)) + 1;
  const feeds = fragment && entryPoint(fragment, 'fragment')?.inputs;
  return { sources, options: { ...options, stage: 'vertex', bindGroup }, feeds };
}

export function shaderOf(compiled: CompiledPass | undefined): Shader | undefined {
  const { wgsl, reflection, unusedBindings } = compiled?.summary ?? {};
  return wgsl !== undefined && reflection ? { wgsl, reflection, unusedBindings } : undefined;
}

/** A pass whose request is as in `previous` is not compiled again. */
export async function buildProject(ask: Ask, project: Project, previous?: Build): Promise<Build> {
  const passes: Build['passes'] = new Map();
  const compile = async (name: PassName, request: Request) => {
    const known = previous?.passes.get(name);
    const isSame = known && JSON.stringify(known.request) === JSON.stringify(request);
    passes.set(name, isSame ? known : { request, summary: await ask('summary', request) });
  };
  for (const name of DRAWING_ORDER) {
    const pass = findPass(project, name);
    if (pass) await compile(name, requestFor(project, pass));
  }
  const [image, vertex] = [passes.get('Image'), findPass(project, 'Vertex')];
  for (const [name, request] of image ? glslCanvasBuffers(image) : []) {
    if (!passes.has(name)) await compile(name, request);
  }
  if (vertex) await compile('Vertex', vertexRequest(project, vertex, shaderOf(image)));

  // A fault in Common comes back from every pass.
  const all = [...passes.values()].flatMap(({ summary }) => summary.diagnostics);
  const distinct = new Map(all.map((found) => [JSON.stringify([found.message, found.location]), found]));
  return { project, passes, diagnostics: [...distinct.values()], scene: sceneOf(ask, project, passes) };
}

function sceneOf(ask: Ask, project: Project, compiled: Build['passes']): Scene | undefined {
  const image = compiled.get('Image')?.summary;
  if (!image || ![...compiled.values()].every(shaderOf)) return undefined;
  const passes = DRAWING_ORDER.flatMap((name): ScenePass[] => {
    const shader = shaderOf(compiled.get(name));
    const vertex = name === 'Image' ? shaderOf(compiled.get('Vertex')) : undefined;
    const tab = findPass(project, name) ?? findPass(project, 'Image');
    return shader ? [{ name, shader, vertex, channels: tab?.channels ?? [] }] : [];
  });
  return {
    passes,
    origin: image.lowerLeft ? 'lower-left' : 'top-left',
    alpha: image.lang === 'sksl' ? 'premultiplied' : 'opaque',
    mesh: project.mesh ?? 'sphere',
    media: project.media,
    passesForWebGl: () => Promise.all(passes.map((pass) => withGlsl(ask, compiled, pass))),
  };
}

/** The shader's entry point for one stage, in WebGL2's GLSL. */
export function translationOf(
  ask: Ask,
  request: Request,
  stage: 'vertex' | 'fragment',
): Promise<Translation> {
  return ask('translate', request, 'webgl', stage).then(
    (glsl) => ({ glsl }),
    (error: Error) => ({ problem: error.message }),
  );
}

/** So that an edit translates only its own pass. A failure may be the network's, and is not kept. */
const translations = new WeakMap<CompiledPass, Translation>();

async function withGlsl(ask: Ask, compiled: Build['passes'], pass: ScenePass): Promise<ScenePass> {
  const translated = async (
    name: PassName,
    shader: Shader,
    stage: 'vertex' | 'fragment',
  ): Promise<Shader> => {
    const source = compiled.get(name) as CompiledPass;
    const webgl = translations.get(source) ?? (await translationOf(ask, source.request, stage));
    if ('glsl' in webgl) translations.set(source, webgl);
    return { ...shader, webgl };
  };
  return {
    ...pass,
    shader: await translated(pass.name, pass.shader, 'fragment'),
    vertex: pass.vertex && (await translated('Vertex', pass.vertex, 'vertex')),
  };
}
