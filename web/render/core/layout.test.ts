import { expect, test } from 'vitest';
import { bufferSize, pack } from './layout';

test('members land where reflection puts them', () => {
  const members = [
    { name: 'count', type: 'int', offset: 0 },
    { name: 'spin', type: 'mat2', offset: 16, matrixStride: 16 },
    { name: 'weights', type: 'float', offset: 48, count: 2, stride: 16 },
    { name: 'rows', type: 'mat2x3', offset: 80, matrixStride: 16, rowMajor: true },
  ];
  const values = { count: [-2], spin: [1, 2, 3, 4], weights: [5], rows: [1, 2, 3, 4, 5, 6, 7] };
  const bytes = pack({ size: 120, members }, ({ name }) => values[name]);
  expect(new Int32Array(bytes)[0]).toBe(-2);
  expect([...new Float32Array(bytes, 16)]).toEqual(
    [
      [1, 2, 0, 0],
      [3, 4, 0, 0],
      [5, 0, 0, 0],
      [0, 0, 0, 0],
      [1, 4, 0, 0],
      [2, 5, 0, 0],
      [3, 6, 0, 0],
    ].flat(),
  );
});

test('an array that the host sizes gets 256 elements', () => {
  expect(bufferSize({ size: 16, members: [{ type: 'vec2', offset: 16, count: 0, stride: 8 }] })).toBe(
    16 + 256 * 8,
  );
});
