// The triangle that covers the picture, for a fragment shader that has no vertex function.
import type { Varying } from '../compiler/types';
import type { Size } from './core/backend';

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
