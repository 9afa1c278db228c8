// The camera that orbits a mesh. Matrices are lists of their columns.

export interface Orbit {
  yaw: number;
  pitch: number;
  distance: number;
}

export const FIRST_ORBIT: Orbit = { yaw: 0.6, pitch: 0.45, distance: 3.6 };

const FIELD_OF_VIEW = Math.PI / 4;
const NEAR = 0.1;
const FAR = 100;

export function identity(columns: number, rows = columns): number[] {
  return Array.from({ length: columns * rows }, (_, i) => Number(Math.floor(i / rows) === i % rows));
}

export function multiply(a: number[], b: number[]): number[] {
  const term = (i: number, k: number) => (a[4 * k + (i % 4)] ?? 0) * (b[i - (i % 4) + k] ?? 0);
  return a.map((_, i) => term(i, 0) + term(i, 1) + term(i, 2) + term(i, 3));
}

export function cameraPosition({ yaw, pitch, distance }: Orbit): number[] {
  const level = distance * Math.cos(pitch);
  return [level * Math.sin(yaw), distance * Math.sin(pitch), level * Math.cos(yaw)];
}

export function viewMatrix({ yaw, pitch, distance }: Orbit): number[] {
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [
    Math.sin(yaw),
    Math.cos(yaw),
    Math.sin(pitch),
    Math.cos(pitch),
  ];
  return [
    [cosYaw, -sinYaw * sinPitch, sinYaw * cosPitch, 0],
    [0, cosPitch, sinPitch, 0],
    [-sinYaw, -cosYaw * sinPitch, cosYaw * cosPitch, 0],
    [0, 0, -distance, 1],
  ].flat();
}

/** OpenGL's clip depth runs from -1 to 1; that of the newer APIs from 0. */
export function projection(aspect: number, isDepthFromZero: boolean): number[] {
  const focal = 1 / Math.tan(FIELD_OF_VIEW / 2);
  const [scale, shift] = isDepthFromZero ? [FAR, FAR * NEAR] : [FAR + NEAR, 2 * FAR * NEAR];
  return [
    [focal / aspect, 0, 0, 0],
    [0, focal, 0, 0],
    [0, 0, scale / (NEAR - FAR), -1],
    [0, 0, shift / (NEAR - FAR), 0],
  ].flat();
}

/** From clip space back to the world. `lens` is what `projection` gave. */
export function inverseCamera(orbit: Orbit, lens: number[]): number[] {
  const view = viewMatrix(orbit);
  const axis = (row: number) => [view[row] ?? 0, view[4 + row] ?? 0, view[8 + row] ?? 0, 0];
  const { 0: across = 1, 5: up = 1, 10: scale = 0, 14: shift = 1 } = lens;
  const toView = [
    [1 / across, 0, 0, 0],
    [0, 1 / up, 0, 0],
    [0, 0, 0, 1 / shift],
    [0, 0, -1, scale / shift],
  ].flat();
  return multiply([...axis(0), ...axis(1), ...axis(2), ...cameraPosition(orbit), 1], toView);
}

export function turn(orbit: Orbit, across: number, up: number): Orbit {
  return { ...orbit, yaw: orbit.yaw - across, pitch: Math.max(-1.5, Math.min(1.5, orbit.pitch - up)) };
}

export function zoom(orbit: Orbit, factor: number): Orbit {
  return { ...orbit, distance: Math.max(1.2, Math.min(20, orbit.distance * factor)) };
}
