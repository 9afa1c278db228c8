// A RuntimeShader for Android. Its AGSL is SkSL, so all that the port lacks is the Kotlin that feeds it.
import { parseType } from '../../render/core/layout';
import { lines, type Needs, type Preset, type Uniform } from '../preset';
import { elementsOf, shortest } from '../values';

function argumentsOf(uniform: Uniform, isWhole: boolean): string {
  const { role, glslType } = uniform;
  if (role === 'time') return 'seconds';
  if (role === 'frame') return isWhole ? 'frame' : 'frame.toFloat()';
  if (role === 'size') return glslType === 'vec3' ? 'width, height, 1f' : 'width, height';
  const numbers = elementsOf(uniform).flat();
  const list = numbers.map((number) => (isWhole ? number : `${shortest(number)}f`)).join(', ');
  if (numbers.length <= 4) return list;
  return isWhole ? `intArrayOf(${list})` : `floatArrayOf(${list})`;
}

function setterOf(uniform: Uniform): string {
  const isWhole = parseType(uniform.glslType).scalar !== 'float';
  const method = isWhole ? 'setIntUniform' : 'setFloatUniform';
  return `//   shader.${method}("${uniform.name}", ${argumentsOf(uniform, isWhole)})`;
}

function before({ uniforms, textures }: Needs): string {
  return lines(
    '// From Android 13 on, make `val shader = RuntimeShader(text)` of this text. Then, in `onDraw`:',
    '//',
    uniforms.map(setterOf),
    textures.map(({ name }) => `//   shader.setInputShader("${name}", BitmapShader(bitmap, REPEAT, REPEAT))`),
    '//   canvas.drawPaint(Paint().also { it.shader = shader })',
    '',
  );
}

export const android: Preset = {
  label: 'Android (AGSL)',
  to: 'sksl',
  extension: 'agsl',
  takesWhole: true,
  reserved: [],
  wrap: (needs) => ({ before: before(needs), after: '' }),
};
