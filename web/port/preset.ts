// What a preset is: the code that goes round a port, so that an engine can draw it as it is.
import type { PortLanguage } from '../compiler/compile';
import type { PortResource } from '../compiler/types';

/** The name of the ported function, which takes a pixel's position from the lower left and gives its colour. */
export const SHADE = 'shade';

/** What every engine can supply for each frame. */
export type Role = 'time' | 'frame' | 'size';

export interface Uniform extends PortResource {
  /** Without one, the uniform keeps its `values` until the user changes them. */
  role?: Role;
  /** As in the preview: element after element, and column after column. */
  values: readonly number[];
}

/** What a ported function needs of the code round it. */
export interface Needs {
  title: string;
  uniforms: Uniform[];
  textures: PortResource[];
  samplers: PortResource[];
  /** The lines that its file must start with. */
  directives: string[];
  /** Whether the source takes a texture's row 0 for its lowest, as GL does. */
  isLowerLeft: boolean;
}

/** Both are whole lines. */
export interface Wrapping {
  before: string;
  after: string;
}

export interface Preset {
  label: string;
  to: PortLanguage;
  extension: string;
  /** It takes the whole port, with its entry point and declarations, and not a plain function. */
  takesWhole?: boolean;
  /** The names that the wrapping or the engine has taken. */
  reserved: string[];
  /** The engine's own names for some uniforms and textures, by their names in the source. */
  spell?(needs: Needs): Record<string, string>;
  /** Why the engine cannot draw such a shader, if it cannot. */
  refuse?(needs: Needs): string | undefined;
  wrap(needs: Needs): Wrapping;
  /** Keeps the port from ending what it is wrapped in. It must keep the number of lines. */
  escape?(code: string): string;
}

/** Joins lines and lists of lines, and ends each with a line break. */
export function lines(...parts: (string | string[])[]): string {
  return parts
    .flat()
    .map((line) => `${line}\n`)
    .join('');
}

/** For text that stands in a JavaScript template literal, which may itself be in a `<script>`. */
export function inTemplate(code: string): string {
  return code.replace(/[\\`]|\$\{/g, '\\$&').replace(/<(?=\/script|!--)/gi, '<\\');
}

/** For an engine whose only textures are flat pictures. */
export function refuseOtherTextures({ textures }: Needs, engine: string): string | undefined {
  const other = textures.find(({ glslType, count }) => glslType !== 'sampler2D' || count !== undefined);
  return (
    other && `The preset for ${engine} takes only single 2D textures, and \`${other.sourceName}\` is not one.`
  );
}

/** For an engine that draws with WebGL2. */
export function refuseLaterGlsl({ directives }: Needs): string | undefined {
  return directives.includes('#version 300 es') ? undefined : 'It needs a later GLSL than WebGL2 has.';
}
