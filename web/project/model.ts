// What a user owns. Each schema is both the type and the check of what links and files hold.
import * as v from 'valibot';
import { HOST_LABELS, type HostName, type Language, type Stage } from '../compiler/types';
import { OUTPUT_NAMES } from './outputs';

export const BUFFER_NAMES = ['Buffer A', 'Buffer B', 'Buffer C', 'Buffer D'] as const;
/** Passes that a channel can read, in the order in which a frame draws them. */
export const READABLE_PASS_NAMES = [...BUFFER_NAMES, 'Cube A'] as const;
/** Tabs that hold only kernels, which a frame runs before it draws. */
export const COMPUTE_NAMES = ['Compute A', 'Compute B', 'Compute C', 'Compute D'] as const;
/** In the order of their tabs. */
export const PASS_NAMES = [
  'Image',
  'Vertex',
  'Common',
  ...READABLE_PASS_NAMES,
  'Sound',
  ...COMPUTE_NAMES,
] as const;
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

export const LANGUAGES = [
  'shadertoy',
  'glsl',
  'sksl',
  'spirv',
  'wgsl',
  'hlsl',
  'ir',
] as const satisfies Language[];

export const STAGES = [
  'vertex',
  'fragment',
  'compute',
  'geometry',
  'tess-control',
  'tess-eval',
  'task',
  'mesh',
  'ray-generation',
  'closest-hit',
  'any-hit',
  'miss',
  'intersection',
  'callable',
  'shader',
  'color-filter',
  'blender',
  'fragment-processor',
  'pipeline-stage',
] as const satisfies Stage[];

export const MESH_NAMES = [
  'sphere',
  'torus',
  'cube',
  'plane',
  'quad',
  'triangle',
  'triangle in pixels',
] as const;
export type MeshName = (typeof MESH_NAMES)[number];

export const TOPOLOGIES = [
  'triangle-list',
  'triangle-strip',
  'line-list',
  'line-strip',
  'point-list',
] as const;
export type Topology = (typeof TOPOLOGIES)[number];
export const BLENDS = ['none', 'alpha', 'add'] as const;
export const SCHEDULES = ['each frame', 'once', 'never'] as const;
export const BUFFER_STARTS = ['zeros', 'random', 'ramp', 'file', 'kernel'] as const;
export const HOST_NAMES = ['none', ...Object.keys(HOST_LABELS)] as HostName[];

/** The most vertices, instances, invocations along one side, or elements of a buffer. */
export const MOST_ITEMS = 2 ** 26;
export const MOST_REPEATS = 256;

export const FILTERS = ['nearest', 'linear', 'mipmap'] as const;
export const WRAPS = ['clamp', 'repeat'] as const;

const finite = v.pipe(v.number(), v.finite());

const range = v.tuple([finite, finite]);
const upTo = (most: number) => v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(most));
const items = upTo(MOST_ITEMS);

const InputSchema = v.variant('kind', [
  v.object({ kind: v.literal('none') }),
  v.object({ kind: v.literal('pass'), pass: v.picklist(READABLE_PASS_NAMES) }),
  v.object({ kind: v.literal('texture'), texture: v.picklist(TEXTURE_NAMES) }),
  v.object({ kind: v.literal('keyboard') }),
  /** The spectrum and wave of a generated beat, which makes no sound. */
  v.object({ kind: v.literal('beat') }),
  /** A few lines of text, and a cursor that moves. */
  v.object({ kind: v.literal('terminal') }),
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

/** How a tab draws. Whatever is missing follows from its code. */
const DrawingSchema = v.object({
  /** The names of entry points. An empty `vertex` stands for a triangle that covers the picture. */
  vertex: v.optional(v.string()),
  fragment: v.optional(v.string()),
  vertices: v.optional(items),
  instances: v.optional(items),
  topology: v.optional(v.picklist(TOPOLOGIES)),
  blend: v.optional(v.picklist(BLENDS)),
});
export type Drawing = v.InferOutput<typeof DrawingSchema>;

/** How a compute entry point runs. */
const KernelSchema = v.object({
  name: v.string(),
  runs: v.optional(v.picklist(SCHEDULES)),
  /** In invocations, which are rounded up to whole workgroups. */
  size: v.optional(v.tuple([items, items, items])),
  repeats: v.optional(upTo(MOST_REPEATS)),
});
export type KernelSettings = v.InferOutput<typeof KernelSchema>;

/** A storage buffer, which all tabs share by its name. */
const BufferSchema = v.object({
  name: v.string(),
  /** Of the array that has no length in the code. */
  length: v.optional(items),
  start: v.optional(v.picklist(BUFFER_STARTS)),
  /** Of the random numbers. */
  range: v.optional(range),
  /** The id of one of the project's `media`. */
  file: v.optional(v.string()),
  /** The name of the kernel that fills it, and so runs once. */
  kernel: v.optional(v.string()),
  /** The buffer that it trades contents with, between one frame and the next. */
  swapsWith: v.optional(v.string()),
});
export type BufferSettings = v.InferOutput<typeof BufferSchema>;

const PassSchema = v.object({
  name: v.picklist(PASS_NAMES),
  code: v.string(),
  /** A missing or null channel takes its type from the code, and shows a texture of that type. */
  channels: v.pipe(v.array(v.nullable(ChannelSchema)), v.maxLength(CHANNEL_COUNT)),
  /** The optimizing passes to run, in place of those of the project's level. */
  pipeline: v.optional(PipelineSchema),
  drawing: v.optional(DrawingSchema),
  /** In HLSL with several entry points: the one that runs, and the vertex shader that draws with it, if not empty. */
  entry: v.optional(v.string()),
  vertexEntry: v.optional(v.string()),
  /** In the order in which they run. Kernels that are not listed follow, in the order of the source. */
  kernels: v.optional(v.array(KernelSchema)),
});
export type Pass = v.InferOutput<typeof PassSchema>;

/** A text that `#include` can bring in. */
const FileSchema = v.object({
  /** Its path from where the passes are, such as `lib/noise.glsl`, or else its address. */
  name: v.pipe(v.string(), v.nonEmpty(), v.notValues(PASS_NAMES)),
  code: v.string(),
  /** Where it was fetched from. */
  address: v.optional(v.string()),
});
export type NamedFile = v.InferOutput<typeof FileSchema>;

const namesDiffer = (list: { name: string }[]): boolean =>
  new Set(list.map(({ name }) => name)).size === list.length;

const MediaSchema = v.object({ id: v.string(), name: v.string(), type: v.string(), base64: v.string() });
export type Media = v.InferOutput<typeof MediaSchema>;

const UnpinnedSchema = v.object({
  title: v.string(),
  author: v.optional(v.string()),
  licence: v.optional(v.string()),
  /** Where this is missing, the language follows the text. */
  language: v.optional(v.picklist(LANGUAGES)),
  /** The kind of program in the Image tab. Where this is missing, it follows the text. */
  stage: v.optional(v.picklist(STAGES)),
  /** The site or program that the code was written for. Where this is missing, it follows the text. */
  host: v.optional(v.picklist(HOST_NAMES)),
  /** Set on a project of format version 1, which has no host and keeps that version's defaults. */
  legacy: v.optional(v.literal(true)),
  opt: v.picklist([0, 1, 2]),
  fastMath: v.optional(v.boolean()),
  /** Where this is missing, HLSL is that of 2021. */
  hlslVersion: v.optional(v.picklist([2018, 2021])),
  /** Whether HLSL's `half` has 16 bits. */
  native16bit: v.optional(v.boolean()),
  /** Macros, and SkSL's `sk_Caps` and `sk_Args`. */
  defines: v.optional(v.record(v.string(), v.string())),
  passes: v.pipe(
    v.array(PassSchema),
    v.check((passes) => passes.some((pass) => pass.name === 'Image'), 'there is no Image pass'),
    v.check((passes) => namesDiffer(passes), 'a pass repeats'),
  ),
  files: v.optional(
    v.pipe(
      v.array(FileSchema),
      v.check((files) => namesDiffer(files), 'a file repeats'),
    ),
  ),
  /** For the start of an included path, such as `lygia/`, the address that it stands for. */
  prefixes: v.optional(v.record(v.string(), v.string())),
  /** What a vertex function with attributes draws. */
  mesh: v.optional(v.picklist(MESH_NAMES)),
  /** The values of controls, by the uniform's name. */
  uniforms: v.record(v.string(), v.array(finite)),
  /** The ranges of controls whose uniforms a host declares, so that they have no line to state one. */
  ranges: v.optional(v.record(v.string(), range)),
  /** The values of WGSL's overrides, by name. */
  overrides: v.optional(v.record(v.string(), finite)),
  buffers: v.optional(v.array(BufferSchema)),
  media: v.array(MediaSchema),
});
const { passes, files, language, stage, host } = UnpinnedSchema.entries;

export const ProjectSchema = v.object({
  ...UnpinnedSchema.entries,
  /** An earlier version of the source, to compare this one with. */
  pinned: v.optional(v.object({ passes, files, language, stage, host })),
});
export type Project = v.InferOutput<typeof ProjectSchema>;

const side = upTo(8192);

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
  /** The name of a pass or of a file. */
  tab: v.string(),
  line: v.pipe(count, v.minValue(1)),
  condition: v.optional(v.string()),
});
export type Breakpoint = v.InferOutput<typeof BreakpointSchema>;

export const PANE_NAMES = ['source', 'preview', 'output'] as const;

/** What the user was looking at. */
export const ViewSchema = v.object({
  tab: v.picklist(PASS_NAMES),
  /** The file that the editor shows in place of `tab`. The outputs are still those of `tab`. */
  file: v.optional(v.string()),
  output: v.picklist(OUTPUT_NAMES),
  /** Whose SPIR-V is shown. */
  target: v.optional(v.picklist(['webgpu', 'vulkan'])),
  /** The compiler pass whose diff is shown: its name, then `#2` for its second run and so on. */
  step: v.optional(v.string()),
  /** The first and the last of the source lines that are lit, along with what they became. */
  highlight: v.optional(v.tuple([finite, finite])),
  still: v.optional(StillSchema),
  /** How the chosen pass is shown, where that is not as one diff. */
  layout: v.optional(v.picklist(['sides', 'whole'])),
  /** The one function that listings are narrowed to. */
  function: v.optional(v.string()),
  /** What the debugger follows: a pixel as the shader counts it, a compute invocation, or a vertex and its instance. */
  pixel: v.optional(v.tuple([count, count])),
  /** The entry point that the debugger follows, where the tab has several. */
  entry: v.optional(v.string()),
  /** The compiler pass after which the debugger steps through the IR, and not the source. */
  through: v.optional(v.string()),
  /** How many steps into the run the debugger is. */
  stop: v.optional(count),
  breakpoints: v.optional(v.array(BreakpointSchema)),
  watches: v.optional(v.array(v.string())),
  showsHeatMap: v.optional(v.boolean()),
  /** The column of a storage buffer that is plotted. */
  plot: v.optional(v.object({ buffer: v.string(), column: v.string() })),
  /** The language or the preset that the Port pane shows. */
  port: v.optional(v.string()),
  /** The output whose diff the Pinned pane shows, in place of the pictures. */
  compared: v.optional(v.string()),
  /** In presentation mode, the panes that are shown. */
  presented: v.optional(v.array(v.picklist(PANE_NAMES))),
});
export type View = v.InferOutput<typeof ViewSchema>;

export const DocumentSchema = v.object({ project: ProjectSchema, view: ViewSchema });
export type Document = v.InferOutput<typeof DocumentSchema>;

export const FIRST_VIEW: View = { tab: 'Image', output: 'ir' };

/** The user's input is at fault. The message says why, in words fit to show. */
export class InputError extends Error {}
