import { expect, test } from 'vitest';
import { parseDefines } from './defines';

test('a macro may be written as in C or as on a command line, and any other line is reported', () => {
  const text = 'Q 0.25\n\n A = b == c \n#define TWICE(x) (2 * x)\n-DSOFT\nEMPTY=\nsk_Caps.x=false\n2 fast';
  expect(parseDefines(text)).toEqual({
    defines: { Q: '0.25', A: 'b == c', 'TWICE(x)': '(2 * x)', SOFT: '1', EMPTY: '', 'sk_Caps.x': 'false' },
    unread: ['2 fast'],
  });
});
