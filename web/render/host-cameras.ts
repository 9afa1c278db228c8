// The matrices that a host gives to a vertex shader. A quad is seen head on, and any other mesh from the orbit.

import { cameraPosition, identity, multiply, projection, viewMatrix } from './core/camera';
import type { Surroundings } from './core/inputs';
import type { ScenePass } from './core/scene';

export interface Camera {
  model: number[];
  view: number[];
  projection: number[];
  position: number[];
  isOrthographic: boolean;
}

/** Scales, and then moves. */
function placing([x, y, z]: number[], shift = [0, 0, 0]): number[] {
  return [x ?? 1, 0, 0, 0, 0, y ?? 1, 0, 0, 0, 0, z ?? 1, 0, ...shift, 1];
}

const SAME = identity(4);
const TURN_OVER = placing([1, -1, 1]);

/** As three.js draws an effect: the quad is in clip space already, on the near plane. */
const HEAD_ON: Camera = {
  model: SAME,
  view: SAME,
  projection: placing([1, 1, -2], [0, 0, -1]),
  position: [0, 0, 0],
  isOrthographic: true,
};

/** As p5.js draws a rectangle over its canvas: at the distance from which one unit is one pixel. */
function overCanvas({ width, height }: Surroundings): Camera {
  const distance = 800;
  const [near, far] = [distance / 10, distance * 10];
  const lens = placing(
    [(2 * distance) / width, (-2 * distance) / height, (far + near) / (near - far)],
    [0, 0, (2 * far * near) / (near - far)],
  );
  return {
    model: placing([width, height, 1], [-width / 2, -height / 2, 0]),
    view: placing([1, 1, 1], [0, 0, -distance]),
    // Perspective divides by the distance.
    projection: lens.with(11, -1).with(15, 0),
    position: [0, 0, distance],
    isOrthographic: false,
  };
}

export function cameraOf({ hosting, draw }: ScenePass, at: Surroundings): Camera {
  if (!draw || draw.mesh === 'quad') return hosting?.isYDown ? overCanvas(at) : HEAD_ON;
  const upright = hosting?.isYDown ? TURN_OVER : SAME;
  return {
    model: SAME,
    view: multiply(upright, multiply(viewMatrix(at.orbit), upright)),
    projection: multiply(projection(at.width / at.height, false), upright),
    position: cameraPosition(at.orbit),
    isOrthographic: false,
  };
}
