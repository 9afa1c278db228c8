import { expect, test } from 'vitest';
import { parseExpression } from './expression';
import { valueText, vectorOf } from './values';

const [p, weight] = [vectorOf('float', [3, 4, 0]), vectorOf('float', [0.5])];
const light = {
  name: 'Light',
  components: 4,
  members: [
    ['at', p.type],
    ['weight', weight.type],
  ],
};
const VARIABLES = {
  p,
  i: vectorOf('int', [7]),
  '%12': weight,
  turn: { type: { name: 'mat2', components: 4, members: [] }, numbers: [1, 2, 3, 4] },
  lights: {
    type: { name: 'Light[2]', components: 8, element: light, members: [] },
    numbers: [1, 2, 3, 4, 5, 6, 7, 8],
  },
};
const watch = (text) => valueText(parseExpression(text)((name) => VARIABLES[name]));

test.each([
  ['length(p) - 1.0', '4.0'],
  ['p.yx * 2', '(8.0, 6.0)'],
  ['i / 2 + i %4 * -1', '0'],
  ['1.0 / 3.0', '0.33333334'],
  ['16777216.0 + 1.0', '16777216.0'],
  ['i > 6 && !(p == vec3(3, 4, 1))', 'true'],
  ['%12 * 4.0', '2.0'],
  ['turn[1]', '(3.0, 4.0)'],
  ['lights[i - 6].at.z', '7.0'],
  ['lights[0]', '{ at: (1.0, 2.0, 3.0), weight: 4.0 }'],
  ['isnan(sqrt(-p.x))', 'true'],
  ['ivec2(p.xy / 2.0)', '(1, 2)'],
  ['0u - 1u', '4294967295'],
])('%s is %s', (text, value) => expect(watch(text)).toBe(value));

test.each([
  ['q', 'there is no `q` here'],
  ['p.w', 'a `vec3` has no `w`'],
  ['p + p.xy', 'differ in length'],
  ['turn * p.xy', 'can only be indexed'],
  ['lights[2]', 'out of range'],
  ['(i', 'expected `)`'],
  ['i = 2', 'unexpected `=`'],
  ['constructor(i)', 'cannot call'],
])('%s is refused', (text, message) => expect(() => watch(text)).toThrow(message));
