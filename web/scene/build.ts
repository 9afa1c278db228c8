// Compiles a project, pass by pass, into a scene.

import type { Ask } from '../compiler/service';
import type { Diagnostic, PassKind, Request, Summary } from '../compiler/types';
import { asSources, findPass } from '../project/edit';
import {
  BUFFER_NAMES,
  CHANNEL_COUNT,
  COMPUTE_NAMES,
  type Pass,
  type PassName,
  type Project,
  READABLE_PASS_NAMES,
} from '../project/model';
import { bindingsOf, entryPoint, type Shader, type Translation } from '../render/core/backend';
import { isPlain, type Scene, type ScenePass } from '../render/core/scene';
import { dimensionOf } from '../render/textures/catalog';

const DRAWING_ORDER = [...COMPUTE_NAMES, ...READABLE_PASS_NAMES, 'Image', 'Sound'] as const;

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
  const isShadertoy = project.passes.some(({ name }) => !/^(Image|Vertex|Compute)/.test(name));
  const lang = project.language ?? (isShadertoy ? 'shadertoy' : undefined);
  const passes = pass.pipeline?.flatMap(({ name, off }) => (off ? [] : name));
  const isGlslKernel = pass.name.startsWith('Compute') && lang !== 'wgsl';
  const common = findPass(project, 'Common');
  const channelType = (index: number) => {
    const input = pass.channels[index]?.input;
    return (input && dimensionOf(input)) ?? null;
  };
  return {
    sources: [...(common ? [common] : []), pass].map(({ name, code }) => ({ name, text: code })),
    files: asSources(project.files),
    options: {
      lang,
      host: project.legacy ? 'none' : project.host,
      stage: pass.name === 'Image' ? project.stage : isGlslKernel ? 'compute' : undefined,
      opt,
      passes,
      fastMath,
      hlslVersion: project.hlslVersion ?? 2021,
      native16bit: project.native16bit ?? false,
      defines,
    },
    partner: findPass(project, pass.name === 'Vertex' ? 'Image' : 'Vertex')?.code ?? '',
    prefersHost: true,
    overrides: project.overrides ?? {},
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
  const { sources, files, options, partner, prefersHost } = requestFor(project, vertex);
  const bindGroup = Math.max(-1, ...(fragment?.reflection.bindings ?? []).map(({ group }) => group)) + 1;
  const feeds = fragment && entryPoint(fragment, 'fragment')?.inputs;
  return { sources, files, partner, prefersHost, options: { ...options, stage: 'vertex', bindGroup }, feeds };
}

/** An override with no default gets 1, as the compiler has assumed. */
function constantsOf({ request, summary }: CompiledPass): Shader['constants'] {
  const chosen = new Map(Object.entries(request.overrides ?? {}));
  const overrides = summary.reflection?.overrides?.filter(
    (each) => chosen.has(each.name) || each.default === undefined,
  );
  return (
    overrides && Object.fromEntries(overrides.map(({ name, id }) => [id ?? name, chosen.get(name) ?? 1]))
  );
}

export function shaderOf(compiled: CompiledPass | undefined): Shader | undefined {
  const { wgsl, reflection, unusedBindings } = compiled?.summary ?? {};
  if (!compiled || wgsl === undefined || !reflection) return undefined;
  return { wgsl, reflection, unusedBindings, constants: constantsOf(compiled) };
}

/** The compile that a shader, or one of its entry points, came from. */
export function compiledBehind(shader: Shader, sources: CompiledPass[]): CompiledPass | undefined {
  return sources.find(
    ({ summary }) =>
      summary.reflection === shader.reflection || (shader.entry && summary.wgsl === shader.wgsl),
  );
}

export const hasSeveralEntries = ({ summary }: CompiledPass): boolean =>
  (summary.entryChoices?.length ?? 0) > 1;

/** A pass whose request is as in `previous` is not compiled again. */
export async function buildProject(ask: Ask, project: Project, previous?: Build): Promise<Build> {
  const passes: Build['passes'] = new Map();
  const compile = async (name: PassName, request: Request) => {
    const known = previous?.passes.get(name);
    const isSame = known && JSON.stringify(known.request) === JSON.stringify(request);
    const compiled = isSame ? known : { request, summary: await ask('summary', request) };
    passes.set(name, compiled);
    return compiled;
  };
  const compileTab = async (name: PassName, tab: Pass, request: Request) => {
    const compiled = await compile(name, request);
    if (!hasSeveralEntries(compiled)) return;
    const entry = (await import('./entries')).entryOf(compiled, tab);
    await compile(name, { ...request, options: { ...request.options, entry } });
  };
  for (const name of DRAWING_ORDER) {
    const pass = findPass(project, name);
    if (pass) await compileTab(name, pass, requestFor(project, pass));
  }
  const [image, vertex] = [passes.get('Image'), findPass(project, 'Vertex')];
  for (const [name, request] of image ? glslCanvasBuffers(image) : []) {
    if (!passes.has(name)) await compile(name, request);
  }
  const imageTab = findPass(project, 'Image');
  if (vertex) {
    await compileTab('Vertex', vertex, vertexRequest(project, vertex, shaderOf(image)));
  } else if (image && imageTab && hasSeveralEntries(image)) {
    const entry = (await import('./entries')).vertexEntryOf(image, imageTab);
    const request = vertexRequest(project, imageTab, shaderOf(image));
    if (entry) await compile('Vertex', { ...request, options: { ...request.options, entry } });
  }

  // A fault in Common comes back from every pass.
  const all = [...passes.values()].flatMap(({ summary }) => summary.diagnostics);
  const distinct = new Map(all.map((found) => [JSON.stringify([found.message, found.location]), found]));
  return { project, passes, diagnostics: [...distinct.values()], scene: await sceneOf(ask, project, passes) };
}

/** Whether the pass is one fragment shader that reads uniforms and channels, and so needs no planning. */
function isPlainPass(pass: ScenePass): boolean {
  const [first, second] = pass.shader.reflection.entryPoints;
  return first?.stage === 'fragment' && !second && !pass.vertex && bindingsOf(pass).every(isPlain);
}

async function sceneOf(ask: Ask, project: Project, compiled: Build['passes']): Promise<Scene | undefined> {
  const image = compiled.get('Image')?.summary;
  if (!image || ![...compiled.values()].every(shaderOf)) return undefined;
  const passes = DRAWING_ORDER.flatMap((name): ScenePass[] => {
    const shader = shaderOf(compiled.get(name));
    const vertex = name === 'Image' ? shaderOf(compiled.get('Vertex')) : undefined;
    const tab = findPass(project, name) ?? findPass(project, 'Image');
    return shader ? [{ name, shader, vertex, channels: tab?.channels ?? [] }] : [];
  });
  const plain: Scene = {
    passes,
    origin: image.lowerLeft ? 'lower-left' : 'top-left',
    alpha: image.lang === 'sksl' ? 'premultiplied' : 'opaque',
    resemblesHost: image.resemblesHost,
    media: project.media,
  };
  // Planning adds to this whatever it compiles.
  const sources = [...compiled.values()];
  const needsPlan = image.lang === 'wgsl' || image.hosting || !passes.every(isPlainPass);
  const scene = needsPlan ? await (await import('./plan')).planScene(ask, project, plain, sources) : plain;
  return {
    ...scene,
    passesForWebGl: () => Promise.all(scene.passes.map((pass) => withGlsl(ask, sources, pass))),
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
const translations = new WeakMap<CompiledPass, { vertex?: Translation; fragment?: Translation }>();

async function withGlsl(ask: Ask, sources: CompiledPass[], pass: ScenePass): Promise<ScenePass> {
  const translated = async (shader: Shader, stage: 'vertex' | 'fragment'): Promise<Shader> => {
    const source = compiledBehind(shader, sources) as CompiledPass;
    const first = source.summary.reflection?.entryPoints.find((entry) => entry.stage === stage)?.name;
    if (shader.entry && shader.entry !== first) {
      return { ...shader, webgl: { problem: `it runs only a module’s first ${stage} function.` } };
    }
    const known = translations.get(source);
    const webgl = known?.[stage] ?? (await translationOf(ask, source.request, stage));
    if ('glsl' in webgl) translations.set(source, { ...known, [stage]: webgl });
    return { ...shader, webgl };
  };
  return {
    ...pass,
    shader: await translated(pass.shader, 'fragment'),
    vertex: pass.vertex && (await translated(pass.vertex, 'vertex')),
  };
}
