// Vertices: the triangle that covers the picture, and the built-in meshes.
import type { Varying } from '../compiler/types';
import type { MeshName } from '../project/model';
import type { Size } from './core/backend';

type Vector = [number, number, number];
/** A position and a normal for each point of the unit square. */
type Patch = (u: number, v: number) => [position: Vector, normal: Vector];

const TURN = 2 * Math.PI;
const CORNERS = [
  [0, 0],
  [2, 0],
  [0, 2],
] as const;

/** An input named `surfacePosition` is glslsandbox's; a colour is white; any other runs from 0 to 1. */
export function coveringTriangle(
  inputs: Varying[],
  size: Size,
  isTopLeft: boolean,
): Float32Array<ArrayBuffer> {
  // A z of 0 is halfway through the range of depth in GL, and at its start in the newer APIs.
  const depth = isTopLeft ? 0 : 0.5;
  const vertices = CORNERS.flatMap(([x, y]) => {
    const value = ({ name }: Varying) => {
      if (name === 'surfacePosition') return [((x - 0.5) * size.width) / size.height, y - 0.5, 0, 1];
      return /colou?r/i.test(name) ? [1, 1, 1, 1] : [x, isTopLeft ? 1 - y : y, 0, 1];
    };
    return [2 * x - 1, 2 * y - 1, depth, 1, ...inputs.flatMap(value)];
  });
  return new Float32Array(vertices);
}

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

const MESHES: Record<MeshName, { patches: Patch[]; cells: number }> = {
  sphere: { patches: [sphere], cells: 64 },
  torus: { patches: [torus], cells: 64 },
  plane: { patches: [plane], cells: 64 },
  cube: { patches: [0, 1, 2].flatMap((axis) => [cubeFace(axis, 1), cubeFace(axis, -1)]), cells: 16 },
};

/** The corners of a cell's two triangles, counter-clockwise. */
const CELL = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 0],
  [1, 1],
  [0, 1],
] as const;

/** Each attribute gets what its name suggests: a normal, texture coordinates, a colour, or else the position. */
export function meshVertices(mesh: MeshName, attributes: Varying[]): Float32Array<ArrayBuffer> {
  const { patches, cells } = MESHES[mesh];
  const kinds = attributes.map(({ name }) =>
    [/norm/i, /uv|tex|coord/i, /colou?r/i].findIndex((kind) => kind.test(name)),
  );
  const numbers: number[] = [];
  for (const patch of patches) {
    for (let cell = 0; cell < cells * cells; cell++) {
      for (const [right, up] of CELL) {
        const [u, v] = [((cell % cells) + right) / cells, (Math.floor(cell / cells) + up) / cells];
        const [position, normal] = patch(u, v);
        const values = [
          [...normal, 0],
          [u, v, 0, 1],
          [1, 1, 1, 1],
        ];
        for (const kind of kinds) numbers.push(...(values[kind] ?? [...position, 1]));
      }
    }
  }
  return new Float32Array(numbers);
}
