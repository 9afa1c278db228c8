// The debugger's types are named as in GLSL. This names them as the source does.
import type { Language } from '../../compiler/types';

/** Each scalar in GLSL, before `vec` or `mat` there, in HLSL and in WGSL. */
const SCALARS = [
  ['float', '', 'float', 'f32'],
  ['int', 'i', 'int', 'i32'],
  ['uint', 'u', 'uint', 'u32'],
  ['bool', 'b', 'bool', 'bool'],
  ['double', 'd', 'double', 'f64'],
  ['float16_t', 'f16', 'float16_t', 'f16'],
  ['int16_t', 'i16', 'int16_t', 'i16'],
  ['uint16_t', 'u16', 'uint16_t', 'u16'],
  ['int64_t', 'i64', 'int64_t', 'i64'],
  ['uint64_t', 'u64', 'uint64_t', 'u64'],
] as const;

function wordIn(word: string, isWgsl: boolean): string {
  const [, prefix, form, first, second = first] = /^(\w*)(vec|mat)(\d)(?:x(\d))?$/.exec(word) ?? [];
  const row = SCALARS.find((each) => (form ? each[1] === prefix : each[0] === word));
  if (!row) return word;
  const scalar = isWgsl ? row[3] : row[2];
  if (!form) return scalar;
  const size = form === 'mat' ? `${first}x${second}` : first;
  return isWgsl ? `${form}${size}<${scalar}>` : `${scalar}${size}`;
}

export function typeNameIn(language: Language | undefined, name: string): string {
  if (language !== 'wgsl' && language !== 'hlsl' && language !== 'sksl') return name;
  return name.replace(/\w+/g, (word) => wordIn(word, language === 'wgsl'));
}
