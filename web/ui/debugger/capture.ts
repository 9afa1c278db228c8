// Gathers what the GPU was given for one frame, so that the interpreter can be given the same.
import { ask } from '../../compiler/shared';
import type { Binding, EntryPoint, Invocation, Member, Request, TextureInput } from '../../compiler/types';
import { countsOf, entryPoint, type Sampling } from '../../render/core/backend';
import { sizeOfDispatch } from '../../render/core/dispatch';
import { CUBE_FACES } from '../../render/core/inputs';
import { elementCount, parseType } from '../../render/core/layout';
import { isChannel, type ScenePass } from '../../render/core/scene';
import { drawFloats, type Floats } from '../../render/floats';
import { coveringTriangle } from '../../render/geometry';
import type { Replay } from '../../render/renderer';
import { redraw, shaderFor } from '../workspace/redraw';
import type { Workspace } from '../workspace/workspace';
import { type Value, vectorOf } from './values';

export type Stage = 'fragment' | 'vertex' | 'compute';

/** All that the invocations of one draw have in common. */
export interface Capture extends Pick<Invocation, 'entry' | 'size' | 'values' | 'buffers' | 'textures'> {
  replay: Replay;
  stage: Stage;
  texels: Float32Array;
  /** Each input of a fragment shader, over the whole frame. */
  varyings: Map<string, Floats>;
  uniforms: Map<string, Value>;
  /** Each says how the inputs differ from the GPU's. */
  warnings: string[];
}

/** Of a larger storage buffer, only this much is read. */
const MOST_MEBIBYTES = 8;

/** For each kind of texture, GLSL that reads the texel at `at`, with the layers stacked vertically. */
const TEXEL = {
  '2d': 'texelFetch(iChannel0, ivec2(at), 0)',
  '3d': 'texelFetch(iChannel0, ivec3(mod(at, size), at.y / size.y), 0)',
  cube: `textureLod(iChannel0, mat3[](${CUBE_FACES.map((face) => `mat3(${face})`)})[int(at.y / size.y)] * vec3(2.0 * fract(at / size) - 1.0, 1.0), 0.0)`,
};

/** A shader copies the texture out, so every kind and format of it comes back as the floats that shaders see. */
async function texelsOf({ backend, call }: Replay, { texture }: Sampling): Promise<Float32Array> {
  const { dimension, width, height, layers } = texture.shape;
  const text = `void mainImage(out vec4 texel, vec2 at) { vec2 size = vec2(${width}, ${height}); texel = ${TEXEL[dimension]}; }`;
  const request: Request = {
    sources: [{ name: 'copy', text }],
    options: { lang: 'shadertoy' },
    pass: 'buffer',
    channels: [dimension],
  };
  const at = { width, height: height * layers };
  const sampling = (): Sampling => ({ texture, filter: 'nearest', wrap: 'clamp' });
  const copy = { ...call, vertices: coveringTriangle([], at, false), sampling };
  const source = { shader: await shaderFor(backend, request), unfiltered: ['iChannel0'] };
  return (await drawFloats({ backend, at, call: copy, isBottomUp: true }, source)).rgba;
}

/** Only what a channel feeds can be copied out. A watch's textures have not been split from their samplers. */
function isReadable(binding: Binding): boolean {
  return isChannel(binding.kind === 'combined-sampler' ? { ...binding, kind: 'texture' } : binding);
}

export function joined(parts: Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let start = 0;
  for (const part of parts) {
    whole.set(part, start);
    start += part.length;
  }
  return whole;
}

export async function texturesOf(
  replay: Replay,
  bindings: Binding[],
): Promise<Pick<Capture, 'textures' | 'texels'>> {
  const [textures, parts]: [TextureInput[], Float32Array[]] = [[], []];
  for (const { name, kind } of bindings) {
    if (!/texture|sampler/.test(kind) || textures.some((known) => known.name === name)) continue;
    const sampling = replay.call.sampling(name);
    const hasTexels = bindings.some((other) => other.name === name && isReadable(other));
    const blank =
      kind === 'storage-texture' ? (replay.call.store?.size ?? replay.at) : { width: 1, height: 1 };
    const { width, height, layers } = hasTexels ? sampling.texture.shape : { ...blank, layers: 1 };
    textures.push({ name, size: [width, height, layers], filter: sampling.filter, wrap: sampling.wrap });
    parts.push(hasTexels ? await texelsOf(replay, sampling) : new Float32Array(4 * width * height));
  }
  return { textures, texels: joined(parts) };
}

function uniformValue(member: Member, given: readonly number[]): Value {
  const { scalar, rows, columns } = parseType(member.type);
  const element = { ...vectorOf(scalar, []).type, name: member.type, components: rows * columns };
  const components = elementCount(member) * element.components;
  const type =
    member.count === undefined ? element : { name: `${member.type}[]`, components, element, members: [] };
  const round = scalar === 'float' ? Math.fround : Math.trunc;
  return { type, numbers: Array.from({ length: components }, (_, index) => round(given[index] ?? 0)) };
}

export function uniformsOf(replay: Replay, bindings: Binding[]): Map<string, Value> {
  const members = bindings.flatMap(({ kind, members = [] }) => (kind === 'storage-buffer' ? [] : members));
  return new Map(members.map((member) => [member.name, uniformValue(member, replay.valuesOf(member))]));
}

function sizeOf(
  { at, call, source }: Replay,
  { name, stage }: EntryPoint,
  pass?: ScenePass,
): Invocation['size'] {
  if (stage === 'vertex') return [...countsOf(source, call.vertices), 1];
  const kernel = pass?.kernels?.find(({ shader }) => entryPoint(shader, 'compute')?.name === name);
  if (stage === 'fragment' || !kernel) return [at.width, at.height, 1];
  return sizeOfDispatch({ ...source, ...kernel }, call);
}

async function buffersOf(
  { running }: Workspace,
  { call: { store } }: Replay,
  bindings: Binding[],
): Promise<Pick<Capture, 'buffers' | 'warnings'>> {
  const buffers: Capture['buffers'] = {};
  const warnings: string[] = [];
  const limit = MOST_MEBIBYTES * 2 ** 20;
  for (const { binding, bytes } of running.peek()?.scene.store?.buffers ?? []) {
    const { name } = binding;
    if (!store || !bindings.some((own) => own.name === name)) continue;
    buffers[name] = new Uint32Array(await store.read(name, 0, Math.min(bytes, limit)));
    if (bytes > limit) warnings.push(`The debugger has only the first ${MOST_MEBIBYTES} MiB of \`${name}\`.`);
  }
  return { buffers, warnings };
}

/** `entryName` is that of an entry point which `pass` runs. */
export async function capture(
  workspace: Workspace,
  request: Request,
  replay: Replay,
  entryName: string | undefined,
  pass: ScenePass | undefined,
): Promise<Capture> {
  // Optimizing drops the uniforms and the textures that only dead code reads, and the debugger runs that too.
  const { reflection } = await ask('summary', { ...request, options: { ...request.options, passes: [] } });
  const entry = reflection?.entryPoints.find(({ name }) => name === entryName);
  if (!reflection || !entry) throw new Error('This shader cannot be run.');
  const stage = entry.stage as Stage;
  const own = reflection.bindings.filter((_, index) => entry.bindings.includes(index));

  const uniforms = uniformsOf(replay, reflection.bindings);
  const { buffers, warnings } = await buffersOf(workspace, replay, reflection.bindings);
  for (const binding of own) {
    const isRead =
      binding.kind === 'texture' || (binding.kind === 'storage-texture' && binding.access !== 'write-only');
    if (isRead && !isReadable(binding)) warnings.push(`In the debugger, \`${binding.name}\` starts blank.`);
  }
  const varyings: Capture['varyings'] = new Map();
  for (const { name } of stage === 'fragment' ? entry.inputs : []) {
    varyings.set(name, await redraw(workspace, replay, { ...request, probe: { input: name } }));
  }
  return {
    replay,
    stage,
    entry: reflection.entryPoints.length > 1 ? entry.name : undefined,
    size: sizeOf(replay, entry, pass),
    values: Object.fromEntries([...uniforms].map(([name, { numbers }]) => [name, numbers])),
    uniforms,
    buffers,
    warnings,
    varyings,
    ...(await texturesOf(replay, own)),
  };
}

/** Where a pixel's numbers start, in a picture of the pass. The Image is stored from its top row. */
export function indexOf({ replay: { at, isBottomUp } }: Capture, x: number, y: number): number {
  const [column, row] = [Math.min(x, at.width - 1), Math.min(y, at.height - 1)];
  return 4 * ((isBottomUp || at.isTopLeft ? row : at.height - 1 - row) * at.width + column);
}

function attributesOf(
  { source, call }: Replay,
  [vertex, instance]: [number, number],
): Invocation['varyings'] {
  const inputs = (source.vertex && entryPoint(source.vertex, 'vertex')?.inputs) ?? [];
  const row = source.draw?.isPerInstance ? instance : vertex;
  const attributes: Invocation['varyings'] = {};
  for (const [index, { name }] of inputs.entries()) {
    const start = 4 * (row * inputs.length + index);
    attributes[name] = [...call.vertices.subarray(start, start + 4)];
  }
  return attributes;
}

export function invocationOf(captured: Capture, at: [number, number]): Invocation {
  const { entry, size, values, buffers, textures, stage, replay } = captured;
  const [x, y] = at;
  const varyings = stage === 'vertex' ? attributesOf(replay, at) : {};
  const quad = [0, 1, 2, 3].map((lane) => indexOf(captured, (x & ~1) + (lane & 1), (y & ~1) + (lane >> 1)));
  for (const [name, { rgba }] of captured.varyings) {
    varyings[name] = quad.flatMap((start) => [...rgba.subarray(start, start + 4)]);
  }
  return { entry, size, at, values, buffers, textures, varyings };
}

/** What the GPU wrote for a pixel of a fragment shader. */
export async function colorOnGpu(captured: Capture, [x, y]: [number, number]): Promise<number[]> {
  const { replay } = captured;
  const at = indexOf(captured, x, y);
  if (replay.target.shape.format === 'rgba8unorm') {
    return [...new Uint8Array(await replay.target.read(), at, 4)].map((byte) => byte / 255);
  }
  return [...(await drawFloats(replay, replay.source)).rgba.subarray(at, at + 4)];
}
