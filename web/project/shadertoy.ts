// A Shadertoy export, as the compiler read it, made into a project. Shadertoy's media are not ours
// to ship, so each gets the nearest stand-in.
import type { ShadertoyInput, ShadertoyProject } from '../compiler/types';
import { channelOf, inTabOrder, newProject } from './edit';
import { CHANNEL_COUNT, type Channel, FILTERS, type Input, type Project, type TextureName } from './model';

const DEFAULT_LICENCE = 'CC BY-NC-SA 3.0 (Shadertoy’s default)';

/** Shadertoy's ids, as the API and as the export spell them, of the media that we have a close match for. */
const MATCHES: Partial<Record<TextureName, string[]>> = {
  'noise-gray-64': ['15', '4sf3Rn'],
  'noise-rgba-64': ['16', 'XdXGzn'],
  'noise-gray-256': ['17', '4dXGzn'],
  'noise-rgba-256': ['30', 'Xsf3zn'],
  'blue-noise': ['14854', 'XsBSR3'],
  bayer: ['28', 'Xdf3zn'],
  font: ['49', '4dXGzr'],
  wood: ['6', 'XsfGRn'],
  pebbles: ['47', '4sf3Rr'],
  'volume-gray': ['39', '4sfGRr'],
};

function inputOf({ type, id, pass }: ShadertoyInput): Pick<Channel, 'input' | 'standInFor'> {
  const texture = (usual: TextureName): Input => {
    const match = Object.entries(MATCHES).find(([, ids]) => ids.includes(id));
    return { kind: 'texture', texture: (match?.[0] as TextureName | undefined) ?? usual };
  };
  if (pass) return { input: { kind: 'pass', pass } };
  switch (type) {
    case 'keyboard':
      return { input: { kind: 'keyboard' } };
    case 'webcam':
      return { input: { kind: 'camera' } };
    case 'mic':
      return { input: { kind: 'microphone' } };
    case 'music':
    case 'musicstream':
      return { input: { kind: 'beat' }, standInFor: 'music' };
    case 'cubemap':
      return { input: { kind: 'texture', texture: 'sky' }, standInFor: 'cube map' };
    case 'volume':
      return { input: texture('volume-rgba'), standInFor: 'volume' };
    case 'video':
      return { input: { kind: 'texture', texture: 'grid' }, standInFor: 'video' };
    case 'buffer':
      return { input: { kind: 'none' } };
    default:
      return { input: texture('stone'), standInFor: 'texture' };
  }
}

function channelFrom(input: ShadertoyInput | undefined): Channel {
  if (!input) return channelOf({ kind: 'none' });
  return {
    ...inputOf(input),
    filter: FILTERS.find((filter) => filter === input.filter) ?? 'linear',
    wrap: input.wrap === 'repeat' ? 'repeat' : 'clamp',
    flip: input.vflip,
    srgb: input.srgb,
  };
}

/** The first comment that speaks of a licence. */
function licenceIn(code: string): string | undefined {
  const comments = code.match(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g) ?? [];
  const line = comments
    .flatMap((comment) => comment.split('\n'))
    .find((line) => /licen[sc]e|\bCC[0 -]|copyright/i.test(line));
  return line
    ?.replace(/^[\s/*]+/, '')
    .replace('*/', '')
    .trim()
    .slice(0, 160);
}

export function fromShadertoy({ name, author, passes: exported }: ShadertoyProject): Project {
  const passes = exported.map(({ name, code, inputs }) => ({
    name,
    code,
    channels: Array.from({ length: name === 'Common' ? 0 : CHANNEL_COUNT }, (_, index) =>
      channelFrom(inputs.findLast(({ channel }) => channel === index)),
    ),
  }));
  const image = passes.find((pass) => pass.name === 'Image');
  return newProject('', {
    title: name || 'Untitled',
    author: author || undefined,
    licence: licenceIn(image?.code ?? '') ?? DEFAULT_LICENCE,
    language: 'shadertoy',
    passes: inTabOrder(image ? passes : [...passes, { name: 'Image', code: '', channels: [] }]),
  });
}
