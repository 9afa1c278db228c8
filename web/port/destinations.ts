// Where a port can go: a language, or an engine with its preset. Links hold these names, so none is ever changed.
import type { PortLanguage } from '../compiler/compile';
import type { Preset } from './preset';
import { android } from './presets/android';
import { bevy } from './presets/bevy';
import { page } from './presets/page';
import { shadertoy } from './presets/shadertoy';
import { terminal } from './presets/terminal';
import { three } from './presets/three';
import { unity } from './presets/unity';

export interface PlainLanguage {
  label: string;
  to: PortLanguage;
  extension: string;
}

export type Destination = PlainLanguage | Preset;

const WGSL: PlainLanguage = { label: 'WGSL', to: 'wgsl', extension: 'wgsl' };

/** In the order of the menu. */
export const DESTINATIONS = new Map<string, Destination>([
  ['wgsl', WGSL],
  ['hlsl', { label: 'HLSL', to: 'hlsl', extension: 'hlsl' }],
  ['glsl', { label: 'GLSL', to: 'glsl', extension: 'glsl' }],
  ['msl', { label: 'MSL', to: 'msl', extension: 'metal' }],
  ['sksl', { label: 'SkSL', to: 'sksl', extension: 'sksl' }],
  ['webgpu-page', page],
  ['three', three],
  ['bevy', bevy],
  ['unity', unity],
  ['windows-terminal', terminal],
  ['android', android],
  ['shadertoy', shadertoy],
]);

/** A link from a later version may name one that this has not. */
export function destinationNamed(name: string): Destination {
  return DESTINATIONS.get(name) ?? WGSL;
}

export function isPreset(destination: Destination): destination is Preset {
  return 'wrap' in destination;
}
