// In every language, text as people save and paste it compiles to the same SPIR-V as clean text.
import { describe, expect, test } from 'vitest';
import { ask, request } from './compiler';
import { glsl, ir, sksl, spirv, wgsl } from './shapes';

const CLEAN = { frag: glsl(''), sksl: sksl(''), wgsl: wgsl(''), ir: ir(''), spvasm: spirv('') };

const CHANGES: Record<string, (text: string) => string> = {
  'a byte-order mark': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'non-breaking spaces': (text) => text.replaceAll(' ', '\u00a0'),
  'zero-width spaces': (text) => text.replaceAll('\n', '\n\u200b'),
  'a Markdown fence': (text) => `\`\`\`code\n${text}\n\`\`\`\n`,
};

describe.for(Object.entries(CLEAN))('.%s', ([extension, text]) => {
  test.for(Object.entries(CHANGES))('with %s', async ([, change]) => {
    const changed = await ask('spirv', request(`SKY.${extension.toUpperCase()}`, change(text)));
    expect(changed).toEqual(await ask('spirv', request(`sky.${extension}`, text)));
  });
});
