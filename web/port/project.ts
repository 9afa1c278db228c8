// Ports every pass of a project: as a project of ours, and as files with a note on how to wire them.

import type { PortLanguage } from '../compiler/compile';
import type { Ask } from '../compiler/service';
import { fileNameOf, findPass, inTabOrder } from '../project/edit';
import { CHANNEL_COUNT, type Channel, type Pass, type PassName, type Project } from '../project/model';
import { slotsOf } from '../render/core/scene';
import { channelFor } from '../render/prepare';
import { type Build, CompileError } from '../scene/build';
import type { PlainLanguage } from './destinations';
import { lines } from './preset';

/** The languages that we read too. */
export type ReadableLanguage = Exclude<PortLanguage, 'msl'>;

const isLowerLeft = (language: PortLanguage): boolean => language === 'glsl';

/**
 * What the pass really reads, stand-ins too. A port keeps the source's texture coordinates, while the preview stores
 * a picture by the origin of its language. So where that changes, each picture is flipped the other way.
 */
function channelsOf({ project, scene }: Build, name: PassName, to: PortLanguage): Pass['channels'] {
  const pass = scene?.passes.find((each) => each.name === name);
  if (!scene || !pass) return findPass(project, name)?.channels ?? [];
  const isTurned = (scene.origin === 'lower-left') !== isLowerLeft(to);
  const slots = slotsOf(pass);
  return Array.from({ length: CHANNEL_COUNT }, (_, index) => {
    const slot = slots.find(({ channel }) => channel === index);
    const channel = slot ? channelFor(pass.channels[index], slot) : pass.channels[index];
    return channel ? { ...channel, flip: channel.flip !== isTurned } : null;
  });
}

/** In the order in which a frame draws them. Each has its own copy of Common, and of what it includes. */
export async function portPasses(ask: Ask, build: Build, to: PortLanguage): Promise<Pass[]> {
  const ported: Pass[] = [];
  for (const [name, { request }] of build.passes) {
    const { listing, diagnostics } = await ask('port', request, { to });
    if (!listing) throw new CompileError(diagnostics);
    const { drawing, kernels } = findPass(build.project, name) ?? {};
    ported.push({ name, code: listing.text, channels: channelsOf(build, name, to), drawing, kernels });
  }
  return ported;
}

/** All that is not code stays: channels, media, the mesh and the values of controls. */
export function projectOf(source: Project, passes: Pass[], to: ReadableLanguage): Project {
  const { title, author, licence, opt, fastMath, mesh, uniforms, ranges, overrides, buffers, media } = source;
  const kept = { title, author, licence, opt, fastMath, mesh, uniforms, ranges, overrides, buffers, media };
  return { ...kept, language: to, host: 'none', passes: inTabOrder(passes) };
}

function describeInput(
  { input, flip }: Channel,
  earlier: PassName[],
  project: Project,
  to: PortLanguage,
): string {
  const order = `${flip === isLowerLeft(to) ? 'bottom' : 'top'} row first`;
  switch (input.kind) {
    case 'pass':
      return `${input.pass}, as drawn in ${earlier.includes(input.pass) ? 'this' : 'the last'} frame`;
    case 'texture':
      return `a texture such as Shaderscope's \`${input.texture}\`, ${order}`;
    case 'media':
      return `the file ${project.media.find(({ id }) => id === input.id)?.name}, ${order}`;
    case 'none':
      return 'nothing';
    default:
      return `the ${input.kind}`;
  }
}

function describeTarget(name: PassName): string {
  if (name === 'Image') return 'draws to the screen';
  if (name === 'Vertex') return 'is the vertex shader of Image';
  if (name === 'Cube A') return 'draws each face of a cube map of 16-bit floats';
  if (name === 'Sound') return 'draws blocks of sound, a sample to a pixel';
  return name.startsWith('Compute')
    ? 'holds kernels'
    : 'draws to a texture of 32-bit floats, as large as the screen';
}

function wiringOf(project: Project, passes: Pass[], language: PlainLanguage): string {
  const steps = passes.flatMap(({ name, channels }, index) => {
    const earlier = passes.slice(0, index).map((pass) => pass.name);
    const inputs = channels.flatMap((channel, number) =>
      channel
        ? `   - Channel ${number} reads ${describeInput(channel, earlier, project, language.to)} (${channel.filter}, ${channel.wrap}).`
        : [],
    );
    return [
      `${index + 1}. \`${fileNameOf(name, language.extension)}\` (${name}) ${describeTarget(name)}.`,
      ...inputs,
    ];
  });
  return lines(
    '# How to wire these shaders',
    '',
    'Each frame runs them in this order. A pass that draws covers its target with one triangle.',
    '',
    steps,
    '',
    'A pass cannot read the texture that it draws to. So give each buffer two, which start at zero, and swap them after',
    'each draw. Sample buffers as they are: only the last pass turns the picture upright.',
  );
}

/** The text of each file, by its name. */
export function filesOf(project: Project, passes: Pass[], language: PlainLanguage): Map<string, string> {
  const files = new Map(passes.map(({ name, code }) => [fileNameOf(name, language.extension), code]));
  return files.set('README.md', wiringOf(project, passes, language));
}
