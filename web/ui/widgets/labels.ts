// What the page calls things.
import type { Language } from '../../compiler/types';

export const LANGUAGE_LABELS: Record<Language, string> = {
  shadertoy: 'Shadertoy',
  glsl: 'GLSL',
  sksl: 'SkSL',
  spirv: 'SPIR-V',
  wgsl: 'WGSL',
  hlsl: 'HLSL',
  ir: 'IR',
};

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
