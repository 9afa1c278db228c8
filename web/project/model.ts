// What a user owns. Each schema is both the type and the check of what links and files hold.
import * as v from 'valibot';
import type { Language, Stage } from '../compiler/types';
import { OUTPUT_NAMES } from './outputs';

export const BUFFER_NAMES = ['Buffer A', 'Buffer B', 'Buffer C', 'Buffer D'] as const;
/** Passes that a channel can read, in the order in which a frame draws them. */
export const READABLE_PASS_NAMES = [...BUFFER_NAMES, 'Cube A'] as const;
/** In the order of their tabs. */
export const PASS_NAMES = ['Image', 'Vertex', 'Common', ...READABLE_PASS_NAMES, 'Sound'] as const;
export type PassName = (typeof PASS_NAMES)[number];
export type ReadablePassName = (typeof READABLE_PASS_NAMES)[number];

export const CHANNEL_COUNT = 4;

export const TEXTURE_NAMES = [
  'stone',
  'wood',
  'pebbles',
  'pebbles-rgb',
  'clouds',
  'grid',
  'noise-rgba-256',
  'noise-rgba-64',
  'noise-gray-256',
  'noise-gray-64',
  'blue-noise',
  'bayer',
  'font',
  'volume-rgba',
  'volume-gray',
  'sky',
] as const;
export type TextureName = (typeof TEXTURE_NAMES)[number];

export const LANGUAGES = ['shadertoy', 'glsl', 'sksl', 'spirv', 'wgsl', 'ir'] as const satisfies Language[];

export const STAGES = [
  'vertex',
  'fragment',
  'compute',
  'geometry',
  'tess-control',
  'tess-eval',
  'shader',
  'color-filter',
  'blender',
  'fragment-processor',
  'pipeline-stage',
] as const satisfies Stage[];

export const MESH_NAMES = ['sphere', 'torus', 'cube', 'plane'] as const;
export type MeshName = (typeof MESH_NAMES)[number];

export const FILTERS = ['nearest', 'linear', 'mipmap'] as const;
export const WRAPS = ['clamp', 'repeat'] as const;

const finite = v.pipe(v.number(), v.finite());

const InputSchema = v.variant('kind', [
  v.object({ kind: v.literal('none') }),
  v.object({ kind: v.literal('pass'), pass: v.picklist(READABLE_PASS_NAMES) }),
  v.object({ kind: v.literal('texture'), texture: v.picklist(TEXTURE_NAMES) }),
  v.object({ kind: v.literal('keyboard') }),
  /** The spectrum and wave of a generated beat, which makes no sound. */
  v.object({ kind: v.literal('beat') }),
  v.object({ kind: v.literal('camera') }),
  v.object({ kind: v.literal('microphone') }),
  /** One of the project's `media`. */
  v.object({ kind: v.literal('media'), id: v.string() }),
]);
export type Input = v.InferOutput<typeof InputSchema>;

const ChannelSchema = v.object({
  input: InputSchema,
  filter: v.picklist(FILTERS),
  wrap: v.picklist(WRAPS),
  /** Whether a picture's bottom row is at v = 0. */
  flip: v.boolean(),
  srgb: v.optional(v.boolean()),
  /** What the author had here, where that is not ours to ship. */
  standInFor: v.optional(v.string()),
});
export type Channel = v.InferOutput<typeof ChannelSchema>;

const PipelineSchema = v.array(v.object({ name: v.string(), off: v.optional(v.boolean()) }));
export type Pipeline = v.InferOutput<typeof PipelineSchema>;

const PassSchema = v.object({
  name: v.picklist(PASS_NAMES),
  code: v.string(),
  /** A missing or null channel takes its type from the code, and shows a texture of that type. */
  channels: v.pipe(v.array(v.nullable(ChannelSchema)), v.maxLength(CHANNEL_COUNT)),
  /** The optimizing passes to run, in place of those of the project's level. */
  pipeline: v.optional(PipelineSchema),
});
export type Pass = v.InferOutput<typeof PassSchema>;

const MediaSchema = v.object({ id: v.string(), name: v.string(), type: v.string(), base64: v.string() });
export type Media = v.InferOutput<typeof MediaSchema>;

export const ProjectSchema = v.object({
  title: v.string(),
  author: v.optional(v.string()),
  licence: v.optional(v.string()),
  /** Where this is missing, the language follows the text. */
  language: v.optional(v.picklist(LANGUAGES)),
  /** The kind of program in the Image tab. Where this is missing, it follows the text. */
  stage: v.optional(v.picklist(STAGES)),
  opt: v.picklist([0, 1, 2]),
  fastMath: v.optional(v.boolean()),
  /** Macros, and SkSL's `sk_Caps` and `sk_Args`. */
  defines: v.optional(v.record(v.string(), v.string())),
  passes: v.pipe(
    v.array(PassSchema),
    v.check((passes) => passes.some((pass) => pass.name === 'Image'), 'there is no Image pass'),
    v.check((passes) => new Set(passes.map((pass) => pass.name)).size === passes.length, 'a pass repeats'),
  ),
  /** What a Vertex pass draws. */
  mesh: v.optional(v.picklist(MESH_NAMES)),
  /** The values of controls, by the uniform's name. */
  uniforms: v.record(v.string(), v.array(finite)),
  media: v.array(MediaSchema),
});
export type Project = v.InferOutput<typeof ProjectSchema>;

const side = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(8192));

/** All that fixes the picture of a paused preview. */
const StillSchema = v.object({
  time: finite,
  frame: finite,
  mouse: v.tuple([finite, finite, finite, finite]),
  pointer: v.tuple([finite, finite]),
  orbit: v.object({ yaw: finite, pitch: finite, distance: finite }),
  width: side,
  height: side,
});
export type Still = v.InferOutput<typeof StillSchema>;

const count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31));

const BreakpointSchema = v.object({
  tab: v.picklist(PASS_NAMES),
  line: v.pipe(count, v.minValue(1)),
  condition: v.optional(v.string()),
});
export type Breakpoint = v.InferOutput<typeof BreakpointSchema>;

export const PANE_NAMES = ['source', 'preview', 'output'] as const;

/** What the user was looking at. */
export const ViewSchema = v.object({
  tab: v.picklist(PASS_NAMES),
  output: v.picklist(OUTPUT_NAMES),
  /** The compiler pass whose diff is shown: its name, then `#2` for its second run and so on. */
  step: v.optional(v.string()),
  /** The first and the last of the source lines that are lit, along with what they became. */
  highlight: v.optional(v.tuple([finite, finite])),
  still: v.optional(StillSchema),
  /** How the chosen pass is shown, where that is not as one diff. */
  layout: v.optional(v.picklist(['sides', 'whole'])),
  /** The one function that listings are narrowed to. */
  function: v.optional(v.string()),
  /** What the debugger follows: a pixel as the shader counts it, a compute invocation, or a vertex and 0. */
  pixel: v.optional(v.tuple([count, count])),
  /** The compiler pass after which the debugger steps through the IR, and not the source. */
  through: v.optional(v.string()),
  /** How many steps into the run the debugger is. */
  stop: v.optional(count),
  breakpoints: v.optional(v.array(BreakpointSchema)),
  watches: v.optional(v.array(v.string())),
  /** In presentation mode, the panes that are shown. */
  presented: v.optional(v.array(v.picklist(PANE_NAMES))),
});
export type View = v.InferOutput<typeof ViewSchema>;

export const DocumentSchema = v.object({ project: ProjectSchema, view: ViewSchema });
export type Document = v.InferOutput<typeof DocumentSchema>;

export const FIRST_VIEW: View = { tab: 'Image', output: 'ir' };

/** The user's input is at fault. The message says why, in words fit to show. */
export class InputError extends Error {}
