// How a tab draws: with which entry points, which mesh, and how many vertices. What the user has not set
// follows from the code.
import type { EntryHint, EntryPoint, Varying } from '../compiler/types';
import type { Drawing, MeshName, Project } from '../project/model';
import { type Attribute, type BufferPlan, type Draw, entryPoint, type Shader } from '../render/core/backend';
import { parseType } from '../render/core/layout';

/** The first pattern that one of an attribute's words matches decides what it gets. Any other is a position. */
const ATTRIBUTES: [words: RegExp, attribute: Attribute][] = [
  [/norm/, 'normal'],
  [/^(bi)?tan|^(vel|dir)/, [1, 0, 0, 1]],
  [/colou?r/, 'rainbow'],
  [/^a?pos/, 'position'],
  [/uv|^(a|in|multi)?tex|coord|^st$/, 'uv'],
  [/offset|translation|rotation|angle|joint/, [0, 0, 0, 0]],
  [/weight/, [1, 0, 0, 0]],
  [/scale/, [1, 1, 1, 1]],
  [/size/, [8, 8, 8, 8]],
];
const WHITE = [1, 1, 1, 1];

/** `aVertexPosition` gives `a`, `vertex` and `position`. */
function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
}

export function attributeFor({ name, type }: Pick<Varying, 'name' | 'type'>): Attribute {
  if (parseType(type).scalar !== 'float') return [0, 0, 0, 0];
  const words = wordsOf(name);
  return ATTRIBUTES.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1] ?? 'position';
}

function version1AttributeFor({ name }: Varying): Attribute {
  if (/norm/i.test(name)) return 'normal';
  if (/uv|tex|coord/i.test(name)) return 'uv';
  return /colou?r/i.test(name) ? WHITE : 'position';
}

export function entriesOf({ reflection }: Shader, stage: string): EntryPoint[] {
  return reflection.entryPoints.filter((entry) => entry.stage === stage);
}

export function feeds(vertex: EntryPoint, fragment: EntryPoint): boolean {
  return fragment.inputs.every(({ location, type }) =>
    vertex.outputs.some((output) => output.location === location && output.type === type),
  );
}

/** The user's choices where the module still has them. Else the first that writes a colour, and its partner. */
export function chooseEntries(
  module: Shader,
  chosen: Drawing,
): { vertex?: EntryPoint; fragment?: EntryPoint } {
  const vertices = entriesOf(module, 'vertex');
  const fragments = entriesOf(module, 'fragment');
  const chosenVertex = vertices.find(({ name }) => name === chosen.vertex);
  const writesColor = ({ outputs: [first] }: EntryPoint) => first && parseType(first.type).scalar === 'float';
  const fragment =
    fragments.find(({ name }) => name === chosen.fragment) ??
    fragments.find((entry) => writesColor(entry) && (!chosenVertex || feeds(chosenVertex, entry))) ??
    fragments[0];
  if (chosenVertex || chosen.vertex === '') return { vertex: chosenVertex, fragment };
  if (!fragment) return { vertex: vertices[0] };
  // A module with several pipelines usually lists each stage's functions in the same order.
  const candidates = [vertices[fragments.indexOf(fragment)], ...vertices];
  return { vertex: candidates.find((vertex) => vertex && feeds(vertex, fragment)), fragment };
}

const membersOf = ({ reflection }: Shader) => reflection.bindings.flatMap(({ members = [] }) => members);
const hasTexture = ({ reflection }: Shader) => reflection.bindings.some(({ kind }) => kind === 'texture');

/** A vertex function with no camera was written for a flat shape: one that covers the picture, if that has content. */
function usualMesh(vertex: Shader, fragment: Shader, isVertexTab: boolean, isSprite: boolean): MeshName {
  const uniforms = membersOf(vertex);
  const inputs = entryPoint(vertex, 'vertex')?.inputs ?? [];
  if (isSprite) return 'triangle';
  if (uniforms.some(({ type }) => type === 'mat4')) return 'sphere';
  const isFlat = inputs.some((input) => attributeFor(input) === 'position' && input.type === 'vec2');
  const isInPixels = isFlat && uniforms.some(({ name }) => /resolution/i.test(name));
  if (isVertexTab) return inputs.some((input) => attributeFor(input) === 'normal') ? 'sphere' : 'quad';
  if (isInPixels) return 'triangle in pixels';
  const hasContent =
    hasTexture(fragment) ||
    inputs.some((input) => attributeFor(input) === 'uv') ||
    (uniforms.length === 0 && membersOf(fragment).length > 1);
  return hasContent ? 'quad' : 'triangle';
}

interface DrawSource {
  vertex: Shader;
  fragment: Shader;
  hint: EntryHint | undefined;
  chosen: Drawing;
  isTopLeft: boolean;
}

export function planDraw(project: Project, buffers: BufferPlan[], source: DrawSource): Draw {
  const { vertex, fragment, hint, chosen } = source;
  const inputs = entryPoint(vertex, 'vertex')?.inputs ?? [];
  const { instances = 1, topology = 'triangle-list', blend = 'none' } = chosen;
  if (project.legacy) {
    const attributes = inputs.map(version1AttributeFor);
    return {
      mesh: project.mesh ?? 'sphere',
      attributes,
      vertices: chosen.vertices,
      instances,
      topology,
      blend,
    };
  }

  const attributes = inputs.map(attributeFor).map((attribute) => {
    // A colour usually multiplies a texture.
    if (attribute === 'rainbow' && hasTexture(fragment)) return WHITE;
    return attribute === 'uv' && source.isTopLeft ? 'uv from the top' : attribute;
  });
  const corners = hint && hint.corners >= 3 ? hint.corners : undefined;
  // With corners of its own, it draws a sprite at each vertex of the mesh.
  const isPerInstance = inputs.length > 0 && corners !== undefined && corners <= 6 && !hint?.readsInstance;
  const length = buffers.find(
    ({ binding, length }) => length && vertex.reflection.bindings.some(({ name }) => name === binding.name),
  )?.length;
  const hasMesh = inputs.length > 0;
  const usualVertices =
    hasMesh && !isPerInstance ? undefined : (corners ?? (hint?.readsInstance ? undefined : length));
  return {
    mesh: project.mesh ?? usualMesh(vertex, fragment, !vertex.entry, isPerInstance),
    attributes,
    isPerInstance,
    vertices: chosen.vertices ?? usualVertices,
    instances: chosen.instances ?? (hint?.readsInstance ? length : undefined) ?? 1,
    topology: chosen.topology ?? (usualVertices === 4 ? 'triangle-strip' : 'triangle-list'),
    blend,
  };
}
