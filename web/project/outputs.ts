// The panes of the compiler's output. A new one is a row here and a file of the same name in web/ui/panes.
// Links, lessons and the embed's `panes` attribute hold these names, so a name is never changed or removed.

export interface OutputRow {
  label: string;
  /** A main output always has a tab. The others are listed under "More". */
  isMain: boolean;
}

/** In the order of the tabs and of the menu. */
export const OUTPUTS = {
  ir: { label: 'IR', isMain: true },
  spirv: { label: 'SPIR-V', isMain: true },
  wgsl: { label: 'WGSL', isMain: true },
  debug: { label: 'Debug', isMain: true },
  port: { label: 'Port', isMain: false },
  tokens: { label: 'Tokens', isMain: false },
  syntax: { label: 'Syntax tree', isMain: false },
  calls: { label: 'Call graph', isMain: false },
  flow: { label: 'Control flow', isMain: false },
  dominators: { label: 'Dominators', isMain: false },
  liveness: { label: 'Liveness', isMain: false },
  uniformity: { label: 'Uniformity', isMain: false },
  stats: { label: 'Costs', isMain: false },
  pinned: { label: 'Pinned version', isMain: false },
  glsl: { label: 'GLSL', isMain: false },
  msl: { label: 'MSL', isMain: false },
  hlsl: { label: 'HLSL', isMain: false },
  reflection: { label: 'Reflection', isMain: false },
} satisfies Record<string, OutputRow>;

export type OutputName = keyof typeof OUTPUTS;
export const OUTPUT_NAMES = Object.keys(OUTPUTS) as OutputName[];
