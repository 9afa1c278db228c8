// The uniforms that the preview feeds, by the names that each community gives them.
import type { Member } from '../../compiler/types';
import type { Size } from './backend';
import {
  cameraPosition,
  identity,
  inverseCamera,
  multiply,
  type Orbit,
  projection,
  viewMatrix,
} from './camera';
import { parseType } from './layout';

export const SAMPLE_RATE = 44100;

/** The state of the world for one frame. */
export interface Frame {
  time: number;
  delta: number;
  index: number;
  rate: number;
  date: Date;
  /** Shadertoy's `iMouse`: the last drag, and where it began, in pixels from the lower left. */
  mouse: readonly [number, number, number, number];
  /** Where the pointer last was, pressed or not, from 0 to 1 from the lower left. */
  pointer: readonly [number, number];
  orbit: Orbit;
}

/** What one draw of one pass sees. */
export interface Surroundings extends Frame, Size {
  isTopLeft: boolean;
  channels: { size: number[]; time: number }[];
  /** The layer of a cube, the first sample of a block of sound, the repeat of a kernel, or a host's pass. */
  part: number;
  /** Of the picture that kernels write, or that a host's passes end in. */
  screen: Size;
  heldKeys(): number[];
}

/** For each face, the directions of its x and y axes and of its centre, from OpenGL's table of cube faces. */
export const CUBE_FACES = [
  [0, 0, -1, 0, -1, 0, 1, 0, 0],
  [0, 0, 1, 0, -1, 0, -1, 0, 0],
  [1, 0, 0, 0, 0, 1, 0, 1, 0],
  [1, 0, 0, 0, 0, -1, 0, -1, 0],
  [1, 0, 0, 0, -1, 0, 0, 0, 1],
  [-1, 0, 0, 0, -1, 0, 0, 0, -1],
] as const;

type Input = (at: Surroundings) => readonly number[];

function shadertoyMouse({ mouse: [x, y, startX, startY], height, isTopLeft }: Surroundings): number[] {
  if (!isTopLeft || startY === 0) return [x, y, startX, startY];
  return [x, height - y, startX, Math.sign(startY) * (height - Math.abs(startY))];
}

function pointerInPixels({ pointer: [x, y], width, height, isTopLeft }: Surroundings): number[] {
  return [x * width, (isTopLeft ? 1 - y : y) * height];
}

export function date({ date }: Surroundings): number[] {
  const seconds =
    date.getHours() * 3600 + date.getMinutes() * 60 + date.getSeconds() + date.getMilliseconds() / 1000;
  return [date.getFullYear(), date.getMonth(), date.getDate(), seconds];
}

export const clock: Input = (at) => [at.time];
export const frameNumber: Input = (at) => [at.index];
export const pictureSize: Input = (at) => [at.width, at.height, 1];
const lens = ({ width, height, isTopLeft }: Surroundings) => projection(width / height, isTopLeft);
const camera = (at: Surroundings) => multiply(lens(at), viewMatrix(at.orbit));
const cameraUndone = (at: Surroundings) => inverseCamera(at.orbit, lens(at));

/** Each pattern is matched against a whole name, in any case, with its prefix (`i`, `u`, `u_`) or without. */
const INPUTS: [names: string, types: RegExp, input: Input][] = [
  ['time|globalTime', /^float$/, clock],
  ['timeDelta|delta|deltaTime', /^float$/, (at) => [at.delta]],
  ['frame', /^(u?int|float)$/, frameNumber],
  ['frameRate', /^float$/, (at) => [at.rate]],
  ['(target)?(resolution|size)|screenSize', /vec[23]$/, pictureSize],
  ['sk_Width', /^float$/, (at) => [at.width]],
  ['sk_Height', /^float$/, (at) => [at.height]],
  ['mouse', /^vec4$/, shadertoyMouse],
  ['mouse', /^vec[23]$/, pointerInPixels],
  ['date', /^vec4$/, date],
  ['sampleRate', /^float$/, () => [SAMPLE_RATE]],
  ['channelResolution', /^vec3$/, (at) => at.channels.flatMap((channel) => channel.size)],
  ['channelTime', /^float$/, (at) => at.channels.map((channel) => channel.time)],
  ['(image1?|tex0|texture_?0)Resolution', /^vec[23]$/, (at) => at.channels[0]?.size ?? []],
  ['surfaceSize', /^vec2$/, (at) => [at.width / at.height, 1]],
  ['cubeFace', /^mat3$/, (at) => CUBE_FACES[at.part] ?? []],
  ['sampleOffset', /^int$/, (at) => [at.part]],
  ['(model|world)(Matrix)?', /^mat4$/, () => identity(4)],
  ['(model)?view(Matrix)?', /^mat4$/, (at) => viewMatrix(at.orbit)],
  ['proj(ection)?(Matrix)?', /^mat4$/, lens],
  ['mvp|(model)?viewProj(ection)?(Matrix)?', /^mat4$/, camera],
  ['normalMatrix', /^mat3$/, (at) => viewMatrix(at.orbit).filter((_, i) => i < 12 && i % 4 < 3)],
  ['cameraPos(ition)?|eye|viewPos', /^vec[34]$/, (at) => [...cameraPosition(at.orbit), 1]],
];

/** In a project of format version 1, each of these has a control. An `_` in a name counts for nothing here. */
const LATER_INPUTS: typeof INPUTS = [
  ['(model|world|camera|light)?viewProj(ection)?(Matrix)?', /^mat4$/, camera],
  ['(model|world)?view(Matrix)?', /^mat4$/, (at) => viewMatrix(at.orbit)],
  ['proj(ection)?(Matrix)?', /^mat4$/, lens],
  ['inv(erse)?(mvp|(model)?viewProj(ection)?)(Matrix)?|viewProjectionInverse', /^mat4$/, cameraUndone],
  ['viewWorldPosition', /^vec[34]$/, (at) => [...cameraPosition(at.orbit), 1]],
  ['(screen|canvas|target)(Size)?Width', /^(u?int|float)$/, (at) => [at.width]],
  ['(screen|canvas|target)(Size)?Height', /^(u?int|float)$/, (at) => [at.height]],
];

function finder(inputs: typeof INPUTS): (name: string, type: string) => Input | undefined {
  const rows = inputs.map(([names, types, input]) => ({
    names: new RegExp(`(^|\\.)(i|u_?)?(${names})$`, 'i'),
    types,
    input,
  }));
  return (name, type) => rows.find(({ names, types }) => types.test(type) && names.test(name))?.input;
}

const findInput = finder(INPUTS);
const findLaterInput = finder(LATER_INPUTS);

/** What the preview feeds to a uniform by its name. One that has a `feed` is its host's to fill. */
export function inputFor({ name, type, count, feed }: Omit<Member, 'offset'>): Input | undefined {
  if (feed) return undefined;
  // Only glslsandbox has the mouse from 0 to 1.
  if (name === 'mouse' && type === 'vec2') return (at) => (at.isTopLeft ? pointerInPixels(at) : at.pointer);
  return (
    findInput(name, type) ??
    (count === undefined ? findLaterInput(name.replaceAll('_', ''), type) : undefined)
  );
}

export function wasFedInVersion1({ name, type }: Member): boolean {
  return findInput(name, type) !== undefined;
}

/** The value of a uniform that is not fed, and that no control has set. */
export function restingValue({ type, count = 1 }: Member): number[] {
  const { rows, columns } = parseType(type);
  return Array.from({ length: count }, () =>
    columns > 1 ? identity(columns, rows) : Array(rows).fill(0),
  ).flat();
}
