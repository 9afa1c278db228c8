// A tab's pipeline of optimizing passes, and the command line that runs the same one.

import type { CallSite, Language } from '../../compiler/types';
import { fileNameOf, findPass, setPipeline } from '../../project/edit';
import type { PassName, Pipeline } from '../../project/model';
import type { CompiledPass } from '../../scene/build';
import type { Workspace } from './workspace';

export const CHOSEN_CALLS = 'inline@';
const FILE_EXTENSIONS: Record<Language, string> = {
  shadertoy: 'glsl',
  glsl: 'glsl',
  sksl: 'sksl',
  spirv: 'spvasm',
  wgsl: 'wgsl',
  hlsl: 'hlsl',
  ir: 'ir',
};

export function tabOf({ request }: CompiledPass): PassName {
  return request.sources.at(-1)?.name as PassName;
}

/** The names of the optimizing passes that ran, as `--passes` takes them. */
export function passesOf({ request, summary }: CompiledPass): string[] {
  const optimizing = summary.steps.filter(({ phase }) => phase === 'optimize');
  return request.options?.passes ?? optimizing.map(({ name }) => name);
}

export function pipelineOf({ project }: Workspace, compiled: CompiledPass): Pipeline {
  return findPass(project.value, tabOf(compiled))?.pipeline ?? passesOf(compiled).map((name) => ({ name }));
}

/** Sets the tab's own pipeline. Without one, the project's level chooses the passes again. */
export function changePipeline(workspace: Workspace, compiled: CompiledPass, pipeline?: Pipeline): void {
  workspace.edit((project) => setPipeline(project, tabOf(compiled), pipeline));
}

export const isChosen = ({ name }: Pipeline[number]) => name.startsWith(CHOSEN_CALLS);
export const placesIn = ({ name }: Pipeline[number]) => name.slice(CHOSEN_CALLS.length).split('+');

/** Inlines this call besides those chosen before, and switches off the pass that would inline the rest. */
export function withCallInlined(pipeline: Pipeline, { location: { start } }: CallSite): Pipeline {
  const earlier = pipeline.filter(isChosen).flatMap(placesIn);
  const name = CHOSEN_CALLS + [...new Set([...earlier, `${start.line}:${start.column}`])].join('+');
  const others = pipeline.filter((entry) => !isChosen(entry));
  const place = Math.max(
    0,
    others.findIndex((entry) => entry.name === 'inline'),
  );
  return others
    .map((entry) => (entry.name === 'inline' ? { ...entry, off: true } : entry))
    .toSpliced(place, 0, { name });
}

function quoted(word: string): string {
  return /^[\w@:,.=+-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** A command that gives the same WGSL, once each source is saved in a file named after its tab. */
export function commandLine({ request, summary: { lang, stage } }: CompiledPass): string {
  const {
    opt = 2,
    passes,
    fastMath,
    defines = {},
    bindGroup,
    entry,
    hlslVersion,
    native16bit,
  } = request.options ?? {};
  const files = request.sources.map(({ name }) => fileNameOf(name, FILE_EXTENSIONS[lang]));
  const words = [
    ...['shaderscope', 'compile', files.length > 1 ? '-' : files.join(), '--lang', lang],
    ...(stage && lang !== 'shadertoy' ? ['--stage', stage] : []),
    ...(entry ? ['--entry', entry] : []),
    ...(hlslVersion === 2018 ? ['--hlsl-version', '2018'] : []),
    ...(native16bit ? ['--native-16bit'] : []),
    ...(passes?.length ? ['--passes', passes.join()] : [passes ? '-O0' : `-O${opt}`]),
    ...(fastMath && !passes ? ['--fast-math'] : []),
    ...Object.entries(defines).flatMap(([name, value]) => ['-D', `${name}=${value}`]),
    ...(request.files?.length ? ['-I', '.'] : []),
    ...(bindGroup ? ['--bind-group', String(bindGroup)] : []),
    ...['--emit', 'wgsl'],
  ];
  return (files.length > 1 ? `cat ${files.join(' ')} | ` : '') + words.map(quoted).join(' ');
}
