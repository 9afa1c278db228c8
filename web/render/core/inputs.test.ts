import { expect, test } from 'vitest';
import { cameraPosition, FIRST_ORBIT, identity, multiply } from './camera';
import { inputFor } from './inputs';

const at = {
  time: 2,
  width: 200,
  height: 100,
  mouse: [30, 10, -20, -40],
  pointer: [0.25, 0.75],
  orbit: FIRST_ORBIT,
};
const fed = (name, type, isTopLeft = false) => inputFor({ name, type })?.({ ...at, isTopLeft });

test('each community’s names are fed in its own units', () => {
  for (const name of ['iTime', 'time', 'u_time', 'uTime', 'inputs.time'])
    expect(fed(name, 'float')).toEqual([2]);
  expect(fed('mouse', 'vec2')).toEqual([0.25, 0.75]);
  expect(fed('u_mouse', 'vec2')).toEqual([50, 75]);
  expect(fed('iMouse', 'vec4')).toEqual([30, 10, -20, -40]);
});

test('the mouse counts from the top where the source does', () => {
  expect(fed('iMouse', 'vec4', true)).toEqual([30, 90, -20, -60]);
  expect(fed('mouse', 'vec2', true)).toEqual([50, 25]);
});

test.each([
  [false, -1],
  [true, 0],
])('the near plane is at the start of the clip range (top-left origin: %s)', (isTopLeft, depth) => {
  const matrix = fed('modelViewProjection', 'mat4', isTopLeft);
  const point = [...cameraPosition({ ...FIRST_ORBIT, distance: FIRST_ORBIT.distance - 0.1 }), 1];
  const [x, y, z, w] = [0, 1, 2, 3].map((row) =>
    point.reduce((sum, part, i) => sum + part * matrix[4 * i + row], 0),
  );
  expect([x, y, z / w]).toEqual([expect.closeTo(0), expect.closeTo(0), expect.closeTo(depth)]);
});

test('the inverse of the camera undoes it', () => {
  const product = multiply(fed('invViewProjectionMatrix', 'mat4', true), fed('view_proj', 'mat4', true));
  expect(product).toEqual(identity(4).map((value) => expect.closeTo(value)));
});
