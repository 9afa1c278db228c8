// What the page calls things.
import type { Language } from '../compiler/types';
import type { OutputName } from '../project/model';

export const LANGUAGE_LABELS: Record<Language, string> = {
  shadertoy: 'Shadertoy',
  glsl: 'GLSL',
  sksl: 'SkSL',
  spirv: 'SPIR-V',
  wgsl: 'WGSL',
  ir: 'IR',
};

export const OUTPUT_LABELS: Record<OutputName, string> = {
  ir: 'IR',
  spirv: 'SPIR-V',
  wgsl: 'WGSL',
  debug: 'Debug',
  tokens: 'Tokens',
  syntax: 'Syntax tree',
  calls: 'Call graph',
  flow: 'Control flow',
  glsl: 'GLSL',
  msl: 'MSL',
  hlsl: 'HLSL',
  reflection: 'Reflection',
};

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
