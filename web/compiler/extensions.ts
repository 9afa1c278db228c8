// What a file's name says about its language and stage. The rest follows from the text.
import type { Language, Stage } from './types';

interface Settled {
  language?: Language;
  stage?: Stage;
}

const EXTENSIONS = new Map<string, Settled>([
  ['vert', { stage: 'vertex' }],
  ['comp', { stage: 'compute' }],
  ['geom', { stage: 'geometry' }],
  ['tesc', { stage: 'tess-control' }],
  ['tese', { stage: 'tess-eval' }],
  ['task', { stage: 'task' }],
  ['mesh', { stage: 'mesh' }],
  ['rgen', { stage: 'ray-generation' }],
  ['rchit', { stage: 'closest-hit' }],
  ['rahit', { stage: 'any-hit' }],
  ['rmiss', { stage: 'miss' }],
  ['rint', { stage: 'intersection' }],
  ['rcall', { stage: 'callable' }],
  ['sksl', { language: 'sksl' }],
  ['agsl', { language: 'sksl' }],
  ['fp', { language: 'sksl', stage: 'fragment-processor' }],
  ['spv', { language: 'spirv' }],
  ['spvasm', { language: 'spirv' }],
  ['wgsl', { language: 'wgsl' }],
  ['hlsl', { language: 'hlsl' }],
  ['hlsli', { language: 'hlsl' }],
  ['fx', { language: 'hlsl' }],
  ['ir', { language: 'ir' }],
]);

export const extensionOf = (name: string) => name.split('.').at(-1)?.toLowerCase() ?? '';

export function settledByName(name: string): Settled {
  return EXTENSIONS.get(extensionOf(name)) ?? {};
}

/** These say only that the file is a shader. */
const PLAIN_EXTENSIONS = ['glsl', 'frag', 'fs', 'vs', 'fsh', 'vsh', 'psh', 'gsh', 'csh'];

export function isShaderName(name: string): boolean {
  return EXTENSIONS.has(extensionOf(name)) || PLAIN_EXTENSIONS.includes(extensionOf(name));
}
