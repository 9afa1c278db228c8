// Gathers what the GPU was given for one frame, so that the interpreter can be given the same.
import { ask } from '../../compiler/shared';
import type { Binding, Invocation, Member, Reflection, Request, TextureInput } from '../../compiler/types';
import { entryPoint, type Sampling } from '../../render/core/backend';
import { CUBE_FACES } from '../../render/core/inputs';
import { elementCount, parseType, RUNTIME_ARRAY_LENGTH, unpack } from '../../render/core/layout';
import { drawFloats, type Floats } from '../../render/floats';
import { coveringTriangle } from '../../render/geometry';
import type { Replay } from '../../render/renderer';
import { redraw, shaderFor } from '../workspace/redraw';
import type { Workspace } from '../workspace/workspace';
import { type Value, vectorOf } from './values';

export type Stage = 'fragment' | 'vertex' | 'compute';

/** All that the invocations of one draw have in common. */
export interface Capture extends Pick<Invocation, 'size' | 'values' | 'textures'> {
  replay: Replay;
  stage: Stage;
  texels: Float32Array;
  /** Each input of a fragment shader, over the whole frame. */
  varyings: Map<string, Floats>;
  uniforms: Map<string, Value>;
}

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
    const hasTexels = bindings.some(
      (other) => other.name === name && ['texture', 'combined-sampler'].includes(other.kind),
    );
    const blank = kind === 'storage-texture' ? replay.at : { width: 1, height: 1 };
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

function sizeOf({ at, call, source }: Replay, stage: Stage, { bindings }: Reflection): [number, number] {
  if (stage === 'vertex') {
    const attributes = (source.vertex && entryPoint(source.vertex, 'vertex')?.inputs.length) || 0;
    return [attributes ? call.vertices.length / (4 * attributes) : 3, 1];
  }
  const drawsImage = stage === 'fragment' || bindings.some(({ kind }) => kind === 'storage-texture');
  return drawsImage ? [at.width, at.height] : [RUNTIME_ARRAY_LENGTH, 1];
}

export async function capture(workspace: Workspace, request: Request, replay: Replay): Promise<Capture> {
  // Optimizing drops the uniforms and the textures that only dead code reads, and the debugger runs that too.
  const { reflection } = await ask('summary', { ...request, options: { ...request.options, passes: [] } });
  const entry = reflection?.entryPoints[0];
  if (!reflection || !entry) throw new Error('This shader cannot be run.');
  const stage = entry.stage as Stage;

  const uniforms = uniformsOf(replay, reflection.bindings);
  const values = Object.fromEntries([...uniforms].map(([name, { numbers }]) => [name, numbers]));
  for (const { binding, bytes } of await workspace.player.readStorage()) {
    for (const member of binding.members ?? []) values[member.name] = unpack(member, bytes);
  }
  const varyings: Capture['varyings'] = new Map();
  for (const { name } of stage === 'fragment' ? entry.inputs : []) {
    varyings.set(name, await redraw(workspace, replay, { ...request, probe: { input: name } }));
  }
  return {
    replay,
    stage,
    size: sizeOf(replay, stage, reflection),
    values,
    uniforms,
    varyings,
    ...(await texturesOf(replay, reflection.bindings)),
  };
}

/** Where a pixel's numbers start, in a picture of the pass. The Image is stored from its top row. */
export function indexOf({ replay: { at, isBottomUp } }: Capture, x: number, y: number): number {
  const [column, row] = [Math.min(x, at.width - 1), Math.min(y, at.height - 1)];
  return 4 * ((isBottomUp || at.isTopLeft ? row : at.height - 1 - row) * at.width + column);
}

export function invocationOf(captured: Capture, [x, y]: [number, number]): Invocation {
  const { size, textures, stage, replay } = captured;
  const values = { ...captured.values };
  const attributes =
    (stage === 'vertex' && replay.source.vertex && entryPoint(replay.source.vertex, stage)?.inputs) || [];
  for (const [index, { name }] of attributes.entries()) {
    const start = 4 * (x * attributes.length + index);
    values[name] = [...replay.call.vertices.subarray(start, start + 4)];
  }
  const quad = [0, 1, 2, 3].map((lane) => indexOf(captured, (x & ~1) + (lane & 1), (y & ~1) + (lane >> 1)));
  const varyings = [...captured.varyings].map(([name, { rgba }]) => [
    name,
    quad.flatMap((at) => [...rgba.subarray(at, at + 4)]),
  ]);
  return { size, at: [x, y], values, textures, varyings: Object.fromEntries(varyings) };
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
