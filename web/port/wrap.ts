// Ports a fragment shader, and wraps it in a preset.
import type { Ask } from '../compiler/service';
import type { Member, PortAnswer, PortResource } from '../compiler/types';
import { InputError } from '../project/model';
import { clock, frameNumber, inputFor, pictureSize } from '../render/core/inputs';
import type { CompiledPass } from '../scene/build';
import { ownName } from '../scene/controls';
import { type Needs, type Preset, type Role, SHADE, type Uniform } from './preset';

/** What a preset takes from the open project. */
export interface Setting {
  title: string;
  /** The value of a uniform in the preview. */
  valuesOf(member: Member): readonly number[];
}

/** The roles among the words that a host feeds its uniforms by. */
const ROLE_OF_FEED = new Map<string, Role>([
  ['time', 'time'],
  ['frame', 'frame'],
  ['width, height', 'size'],
  ['width, height, one', 'size'],
]);

const ROLE_OF_INPUT = new Map<unknown, Role>([
  [clock, 'time'],
  [frameNumber, 'frame'],
  [pictureSize, 'size'],
]);

function uniformOf(resource: PortResource, members: Member[], setting: Setting): Uniform {
  const { sourceName, glslType, count } = resource;
  // Reflection lacks a uniform that the port adds, or that only an unused function names.
  const known = members.find(({ name }) => ownName(name) === sourceName);
  const member = known ?? { name: sourceName, type: glslType, count, offset: 0 };
  const role = member.feed ? ROLE_OF_FEED.get(member.feed) : ROLE_OF_INPUT.get(inputFor(member));
  return { ...resource, role: count === undefined ? role : undefined, values: setting.valuesOf(member) };
}

function needsOf({ resources, directives }: PortAnswer, { summary }: CompiledPass, setting: Setting): Needs {
  const members = summary.reflection?.bindings.flatMap((binding) => binding.members ?? []) ?? [];
  const ofKind = (wanted: PortResource['kind']) => resources.filter(({ kind }) => kind === wanted);
  return {
    title: setting.title,
    uniforms: ofKind('uniform').map((resource) => uniformOf(resource, members, setting)),
    textures: ofKind('texture'),
    samplers: ofKind('sampler'),
    directives,
    isLowerLeft: summary.lowerLeft,
  };
}

function refusalOf(preset: Preset, { resources }: PortAnswer, needs: Needs): string | undefined {
  const other = resources.find(({ kind, glslType }) => kind === 'buffer' || glslType === '');
  if (other) return `A preset feeds numbers and textures, and \`${other.sourceName}\` is neither.`;
  return preset.refuse?.(needs);
}

/** Rejects where the language can say the shader but the engine cannot draw it. */
export async function wrappedPort(
  ask: Ask,
  compiled: CompiledPass,
  preset: Preset,
  setting: Setting,
): Promise<PortAnswer> {
  const { to, reserved, takesWhole } = preset;
  const portWith = (spellings: Record<string, string>) =>
    ask('port', compiled.request, {
      to,
      function: takesWhole ? undefined : { name: SHADE, spellings, reserved },
    });

  // The first port only tells what the shader uses, and so what there is to spell.
  const first = await portWith({});
  if (!first.listing) return first;
  const firstNeeds = needsOf(first, compiled, setting);
  const refusal = refusalOf(preset, first, firstNeeds);
  if (refusal) throw new InputError(`${refusal} The plain port to its language has no such limit.`);
  const answer = preset.spell ? await portWith(preset.spell(firstNeeds)) : first;
  if (!answer.listing) return answer;

  const { before, after } = preset.wrap(needsOf(answer, compiled, setting));
  const { text, links } = answer.listing;
  const linesBefore = before.split('\n').length - 1;
  const listing = {
    text: before + (preset.escape?.(text) ?? text) + after,
    links: links.map((link) => ({ ...link, line: link.line + linesBefore })),
  };
  return { ...answer, listing };
}
