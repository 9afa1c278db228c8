// The built-in meshes.
import type { MeshName } from '../project/model';
import type { Attribute } from './core/backend';

type Vector = [number, number, number];
/** A position and a normal for each point of the unit square. */
type Patch = (u: number, v: number) => [position: Vector, normal: Vector];

const TURN = 2 * Math.PI;
const FORWARD: Vector = [0, 0, 1];

function direction(around: number, up: number): Vector {
  return [Math.sin(around) * Math.cos(up), Math.sin(up), Math.cos(around) * Math.cos(up)];
}

const sphere: Patch = (u, v) => {
  const normal = direction(u * TURN, (v - 0.5) * Math.PI);
  return [normal, normal];
};

const torus: Patch = (u, v) => {
  const [x, , z] = direction(u * TURN, 0);
  const normal = direction(u * TURN, v * TURN);
  return [[0.8 * x + 0.35 * normal[0], 0.35 * normal[1], 0.8 * z + 0.35 * normal[2]], normal];
};

const plane: Patch = (u, v) => [
  [2.4 * (u - 0.5), 0, 2.4 * (0.5 - v)],
  [0, 1, 0],
];

function cubeFace(axis: number, side: number): Patch {
  const place = (along: Vector): Vector => [0, 1, 2].map((i) => along[(i + 3 - axis) % 3]) as Vector;
  return (u, v) => [place([0.7 * side, 1.4 * (u - 0.5) * side, 1.4 * (v - 0.5)]), place([side, 0, 0])];
}

const quad: Patch = (u, v) => [[2 * u - 1, 2 * v - 1, 0], FORWARD];
const triangle: Patch = (u, v) => [[1.4 * u - 0.7, 1.4 * v - 0.7, 0], FORWARD];
const pixelTriangle: Patch = (u, v) => [[10 + 200 * u, 10 + 200 * v, 0], FORWARD];

type Corners = readonly (readonly [right: number, up: number])[];

/** The corners of a cell's two triangles, counter-clockwise. */
const SQUARE: Corners = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 0],
  [1, 1],
  [0, 1],
];
const TRIANGLE: Corners = [
  [0, 0],
  [1, 0],
  [0.5, 1],
];

const MESHES: Record<MeshName, { patches: Patch[]; cells: number; corners?: Corners }> = {
  sphere: { patches: [sphere], cells: 64 },
  torus: { patches: [torus], cells: 64 },
  plane: { patches: [plane], cells: 64 },
  cube: { patches: [0, 1, 2].flatMap((axis) => [cubeFace(axis, 1), cubeFace(axis, -1)]), cells: 16 },
  quad: { patches: [quad], cells: 1 },
  triangle: { patches: [triangle], cells: 1, corners: TRIANGLE },
  'triangle in pixels': { patches: [pixelTriangle], cells: 1, corners: TRIANGLE },
};

function attributeAt(attribute: Attribute, patch: Patch, u: number, v: number): readonly number[] {
  if (typeof attribute !== 'string') return attribute;
  const [position, normal] = patch(u, v);
  switch (attribute) {
    case 'position':
      return [...position, 1];
    case 'normal':
      return [...normal, 0];
    case 'uv':
      return [u, v, 0, 1];
    case 'uv from the top':
      return [u, 1 - v, 0, 1];
    case 'rainbow':
      return [(1 - u) * (1 - v), u * (1 - v), v, 1];
  }
}

/** Four floats for each attribute of each vertex. */
export function meshVertices(mesh: MeshName, attributes: Attribute[]): Float32Array<ArrayBuffer> {
  const { patches, cells, corners = SQUARE } = MESHES[mesh];
  const numbers: number[] = [];
  for (const patch of patches) {
    for (let cell = 0; cell < cells * cells; cell++) {
      for (const [right, up] of corners) {
        const u = ((cell % cells) + right) / cells;
        const v = (Math.floor(cell / cells) + up) / cells;
        for (const attribute of attributes) numbers.push(...attributeAt(attribute, patch, u, v));
      }
    }
  }
  return new Float32Array(numbers);
}
