// Making and changing projects. Each change gives a new project and leaves the old one whole.
import type { Source } from '../compiler/types';
import {
  CHANNEL_COUNT,
  type Channel,
  type Input,
  type Media,
  type NamedFile,
  PASS_NAMES,
  type Pass,
  type PassName,
  type Pipeline,
  type Project,
} from './model';

export function newProject(code: string, fields: Partial<Project> = {}): Project {
  const passes: Pass[] = [{ name: 'Image', code, channels: [] }];
  return { title: 'Untitled', opt: 2, passes, uniforms: {}, media: [], ...fields };
}

/** A channel with the settings that Shadertoy gives such an input at first. */
export function channelOf(input: Input): Channel {
  if (input.kind === 'texture' || input.kind === 'media') {
    return { input, filter: 'mipmap', wrap: 'repeat', flip: true };
  }
  return { input, filter: input.kind === 'keyboard' ? 'nearest' : 'linear', wrap: 'clamp', flip: true };
}

export function findPass(project: Project, name: PassName): Pass | undefined {
  return project.passes.find((pass) => pass.name === name);
}

export function inTabOrder(passes: Pass[]): Pass[] {
  return passes.toSorted((a, b) => PASS_NAMES.indexOf(a.name) - PASS_NAMES.indexOf(b.name));
}

export function withPass(project: Project, name: PassName, change: (pass: Pass) => Pass): Project {
  return { ...project, passes: project.passes.map((pass) => (pass.name === name ? change(pass) : pass)) };
}

/** All that has code and can be open in the editor: the passes, and then the files. */
export function tabsOf({ passes, files = [] }: Project): NamedFile[] {
  return [...passes, ...files];
}

export function fileNameOf(tab: string, extension: string): string {
  return `${tab.toLowerCase().replace(' ', '-')}.${extension}`;
}

export function codeIn(project: Project, tab: string): string | undefined {
  return tabsOf(project).find(({ name }) => name === tab)?.code;
}

/** Passes or files, as the compiler takes them. */
export function asSources(tabs: NamedFile[] = []): (Source & Pick<NamedFile, 'address'>)[] {
  return tabs.map(({ name, code, address }) => ({ name, text: code, address }));
}

export function setCode(project: Project, tab: string, code: string): Project {
  const changed = <Tab extends NamedFile>(each: Tab): Tab => (each.name === tab ? { ...each, code } : each);
  if (project.files?.some(({ name }) => name === tab))
    return { ...project, files: project.files.map(changed) };
  return { ...project, passes: project.passes.map(changed) };
}

/** The editor counts each line break as one character, and so must the compiler. */
export function withPlainBreaks<Tab extends NamedFile>(tab: Tab): Tab {
  return { ...tab, code: tab.code.replace(/\r\n?/g, '\n') };
}

export function removeFile(project: Project, name: string): Project {
  return { ...project, files: project.files?.filter((file) => file.name !== name) };
}

export function setPipeline(project: Project, name: PassName, pipeline: Pipeline | undefined): Project {
  return withPass(project, name, (pass) => ({ ...pass, pipeline }));
}

/** The level takes over from any pipeline of the user's own. */
export function setLevel(project: Project, opt: Project['opt']): Project {
  return { ...project, opt, passes: project.passes.map(({ pipeline: _, ...pass }) => pass) };
}

export function addPass(project: Project, pass: Pass): Project {
  if (findPass(project, pass.name)) return project;
  return { ...project, passes: inTabOrder([...project.passes, pass]) };
}

/** Channels that read the pass stay as they are, and read zero until it is added again. */
export function removePass(project: Project, name: Exclude<PassName, 'Image'>): Project {
  return dropUnusedMedia({ ...project, passes: project.passes.filter((pass) => pass.name !== name) });
}

export function setChannel(
  project: Project,
  name: PassName,
  index: number,
  channel: Channel | null,
): Project {
  const changed = withPass(project, name, (pass) => ({
    ...pass,
    channels: Array.from({ length: CHANNEL_COUNT }, (_, i) =>
      i === index ? channel : (pass.channels[i] ?? null),
    ),
  }));
  return dropUnusedMedia(changed);
}

const isPicture = ({ kind }: Input): boolean => kind === 'texture' || kind === 'media';

/** A picture that takes the place of another keeps its filter, wrap and flip. */
export function setInput(project: Project, name: PassName, index: number, input: Input): Project {
  const old = findPass(project, name)?.channels[index];
  if (!old || !isPicture(old.input) || !isPicture(input)) {
    return setChannel(project, name, index, channelOf(input));
  }
  const { standInFor: _, ...settings } = old;
  return setChannel(project, name, index, { ...settings, input });
}

/** Adds those that the project lacks. They last only if a channel reads them by the end of the edit. */
export function addMedia(project: Project, media: Media[]): Project {
  const lacking = media.filter(({ id }) => !project.media.some((known) => known.id === id));
  return { ...project, media: [...project.media, ...lacking] };
}

export function setChannelMedia(project: Project, name: PassName, index: number, media: Media): Project {
  return setInput(addMedia(project, [media]), name, index, { kind: 'media', id: media.id });
}

export function setUniform(project: Project, name: string, values: number[]): Project {
  return { ...project, uniforms: { ...project.uniforms, [name]: values } };
}

/** The control goes back to its first value. */
export function resetUniform(project: Project, name: string): Project {
  const { [name]: _, ...uniforms } = project.uniforms;
  return { ...project, uniforms };
}

export function dropUnusedMedia(project: Project): Project {
  const inputs = project.passes.flatMap((pass) => pass.channels.map((channel) => channel?.input));
  const isUsed = ({ id }: Media) =>
    inputs.some((input) => input?.kind === 'media' && input.id === id) ||
    project.buffers?.some(({ file }) => file === id);
  return { ...project, media: project.media.filter(isUsed) };
}
