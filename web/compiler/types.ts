// Generated from the Rust types. To update: UPDATE_TYPES=1 cargo test -p shaderscope typescript

/**
 * How to compile. The default detects the language and the stage, optimizes fully, and targets WebGPU.
 */
export type Options = {
/**
 * The source's language. `None` takes it from the file's extension, and then from the text.
 */
lang?: Language,
/**
 * The kind of program. `None` takes it from the file's extension, and then from the text.
 */
stage?: Stage,
/**
 * The site or the program that the source was written for. `None` recognises one only in text that would
 * otherwise be refused.
 */
host?: HostName,
/**
 * HLSL: the entry point. `None` takes `main`, or else the only one that the source has.
 */
entry?: string,
/**
 * HLSL: the version of the language.
 */
hlslVersion?: 2018 | 2021,
/**
 * HLSL: `half` has 16 bits, and not 32.
 */
native16bit?: boolean,
/**
 * Macros, defined ahead of the first line.
 */
defines?: { [key in string]: string },
/**
 * How hard to optimize.
 */
opt?: 0 | 1 | 2,
/**
 * The optimizing passes to run, by name, in place of those that `opt` selects.
 */
passes?: Array<string>,
/**
 * Allows rewrites that change how floating-point results round.
 */
fastMath?: boolean,
/**
 * Puts source lines, scopes and variables in the SPIR-V. Only for [`Target::Vulkan`].
 */
debugInfo?: boolean,
/**
 * What will run the result.
 */
target?: Target,
/**
 * Moves every binding up by this many bind groups, for an engine that owns the first ones.
 */
bindGroup?: number,
/**
 * Decodes the colour from sRGB, so that a target which encodes it again shows the author's picture.
 */
srgb?: boolean,
/**
 * Gives a fragment shader's WGSL as a plain function, with its inputs as parameters and no bindings.
 */
plainFunction?: boolean, };

/**
 * A source language.
 */
export type Language = "shadertoy" | "glsl" | "sksl" | "spirv" | "wgsl" | "ir" | "hlsl";

/**
 * A site or a program with conventions of its own.
 */
export type HostName = "none" | "compute-toys" | "isf" | "three" | "p5" | "gl-transitions" | "ghostty" | "flutter" | "bonzomatic" | "twigl" | "windows-terminal" | "mpc-hc";

/**
 * A pipeline stage, or one of SkSL's kinds of program.
 */
export type Stage = "vertex" | "fragment" | "compute" | "geometry" | "tess-control" | "tess-eval" | "shader" | "color-filter" | "blender" | "fragment-processor" | "pipeline-stage" | "task" | "mesh" | "ray-generation" | "closest-hit" | "any-hit" | "miss" | "intersection" | "callable";

/**
 * What will run the compiled shader.
 */
export type Target = "vulkan" | "webgpu";

export type Request = {
/**
 * Read one after another, as a project's Common and then one of its passes. The last is the main one.
 */
sources: Array<Source>,
/**
 * Files that `#include` may bring in, and that the user has in view. Listings and traces count them after
 * `sources`. The program round the compiler says which of them a path means.
 */
files?: Array<Source>, options?: Options,
/**
 * Without it, the entry function that the source defines decides.
 */
pass?: PassKind,
/**
 * The types of `iChannel0` to `iChannel3`. One that is missing follows from how the source uses it.
 */
channels?: Array<ChannelType | null>,
/**
 * The values that the pipeline will give to WGSL's overrides. Reflection, the interpreter and the other
 * languages take them in place of the defaults.
 */
overrides?: { [key in string]: number },
/**
 * For a vertex shader: the inputs of the fragment shader that it must feed.
 */
feeds?: Array<Varying>,
/**
 * The source of the other stage's shader, where two draw together. A host may go by both.
 */
partner?: string,
/**
 * Set to recognise a host even in a source that would compile without it.
 */
prefersHost?: boolean,
/**
 * For a fragment shader: what to draw in place of its colour.
 */
probe?: Probe,
/**
 * Set where the SPIR-V is to become GLSL for WebGL2, in place of WGSL.
 */
webgl?: boolean,
/**
 * Set where it is to become GLSL, HLSL or MSL for another program.
 */
translated?: boolean,
/**
 * A number to feed from uniforms. There is no output where it must be constant.
 */
live?: LiveNumber, };

export type Source = { name: string, text: string, };

/**
 * A number that the user is changing, without any sign.
 */
export type LiveNumber = {
/**
 * The name of a source or a file.
 */
file: string,
/**
 * In bytes of UTF-8.
 */
start: number, end: number,
/**
 * Each uniform's name is this and then its position.
 */
prefix: string, };

/**
 * What a pass of a Shadertoy project draws into.
 */
export type PassKind = "image" | "buffer" | "cube" | "sound";

export type ChannelType = "2d" | "3d" | "cube";

/**
 * An error or a warning. It displays as `file:line:column: error: message`.
 */
export type Diagnostic = {
/**
 * Whether the compile failed because of it.
 */
severity: Severity,
/**
 * What is wrong. Code is in backticks.
 */
message: string,
/**
 * Where, unless it is about the whole input.
 */
location?: Location,
/**
 * Words about the places that have a part in it.
 */
labels: Array<Label>,
/**
 * Background, such as the candidate overloads.
 */
notes: Array<string>,
/**
 * What to do about it.
 */
help?: string,
/**
 * An edit that mends it.
 */
fix?: Fix, };

/**
 * How bad a [`Diagnostic`] is.
 */
export type Severity = "error" | "warning";

/**
 * Words about a place.
 */
export type Label = {
/**
 * The place.
 */
location: Location,
/**
 * The words.
 */
text: string, };

/**
 * An edit to the source.
 */
export type Fix = {
/**
 * The text to take out.
 */
location: Location,
/**
 * The text to put in its place.
 */
replacement: string, };

/**
 * A stretch of one source.
 */
export type Location = {
/**
 * The source's name.
 */
file: string,
/**
 * The first character.
 */
start: Position,
/**
 * Just past the last character.
 */
end: Position, };

/**
 * A place between two characters.
 */
export type Position = {
/**
 * From 1.
 */
line: number,
/**
 * From 1, in characters.
 */
column: number,
/**
 * From the start of the source, in UTF-16 units, as JavaScript and most editors index text.
 */
offset: number, };

/**
 * How to bind and call a compiled shader.
 */
export type Reflection = {
/**
 * The functions that a pipeline can start in.
 */
entryPoints: Array<EntryPoint>,
/**
 * The resources, in order of group and binding.
 */
bindings: Array<Binding>,
/**
 * The C++ in an SkSL fragment processor, which is listed and never run.
 */
sections?: Array<Section>,
/**
 * The constants of a WGSL module that the host can set as it makes a pipeline.
 */
overrides?: Array<Override>, };

/**
 * A function that a pipeline can start in.
 */
export type EntryPoint = {
/**
 * Its name in the output.
 */
name: string,
/**
 * A stage as `--stage` names it. For SPIR-V, the stages of meshes and rays keep SPIR-V's names.
 */
stage: string,
/**
 * What it reads from the stage before. Built-in variables are not listed.
 */
inputs: Array<Varying>,
/**
 * What it writes for the stage after. Built-in variables are not listed.
 */
outputs: Array<Varying>,
/**
 * The resources that its code uses, as indices into [`Reflection::bindings`].
 */
bindings: Array<number>,
/**
 * The size of a compute shader's workgroup.
 */
workgroupSize?: [number, number, number], };

/**
 * An input or an output of a stage.
 */
export type Varying = {
/**
 * Its name in the source.
 */
name: string,
/**
 * GLSL's name for its type.
 */
type: string,
/**
 * Its first location.
 */
location: number, };

/**
 * An `override` of WGSL.
 */
export type Override = {
/**
 * Its name in the source.
 */
name: string,
/**
 * The number to set it by, in place of its name. For Vulkan each has one.
 */
id?: number,
/**
 * GLSL's name for its type.
 */
type: string,
/**
 * Its value where no override is set. The host must set one that has none.
 */
default?: number, };

/**
 * An `@` section of a fragment processor, or the value of a layout such as `when`.
 */
export type Section = {
/**
 * Its name, without the `@`.
 */
name: string,
/**
 * The variable that it is about.
 */
argument?: string,
/**
 * The C++ as it was written.
 */
code: string, };

/**
 * A resource that the shader needs.
 */
export type Binding = {
/**
 * The bind group, which Vulkan calls the descriptor set.
 */
group: number,
/**
 * Its number in the group.
 */
binding: number,
/**
 * What to bind.
 */
kind: BindingKind,
/**
 * Its name in the source. The texture and the sampler made from one `sampler2D` share a name.
 */
name: string,
/**
 * The length of an array of resources, or 0 where the host chooses it.
 */
count?: number,
/**
 * A buffer's size in bytes, without the elements of an array that the host sizes.
 */
size?: number,
/**
 * Where the array that the host sizes starts, in bytes.
 */
arrayOffset?: number,
/**
 * The bytes from one element of that array to the next.
 */
arrayStride?: number,
/**
 * What a buffer holds.
 */
members?: Array<Member>,
/**
 * A texture's view dimension, in WebGPU's words: `1d`, `2d`, `2d-array`, `3d`, `cube` or `cube-array`.
 */
dimension?: string,
/**
 * What a texture's texels read as: `float`, `sint`, `uint` or `depth`.
 */
sampleType?: string,
/**
 * A storage texture's format, in GLSL's words: `rgba8`, `r32f` and so on.
 */
format?: string,
/**
 * What the shader may do with a storage buffer or a storage texture: `read-only`, `write-only` or `read-write`.
 */
access?: string,
/**
 * For WebGPU: where the GLSL, HLSL and MSL that are translated from it have this resource.
 */
slots?: Slots,
/**
 * For HLSL: Direct3D's register, such as `t0`.
 */
register?: string,
/**
 * For HLSL: the space of that register.
 */
space?: number,
/**
 * What the shader's host puts here, such as `channel 0`.
 */
feed?: string, };

/**
 * What a [`Binding`] takes.
 */
export type BindingKind = "uniform-buffer" | "storage-buffer" | "texture" | "storage-texture" | "sampler" | "comparison-sampler" | "combined-sampler" | "push-constants" | "other" | "external-texture";

/**
 * Where a resource is in the languages that are translated from the SPIR-V for WebGPU.
 */
export type Slots = {
/**
 * Its `layout(binding = …)` in GLSL 4.50. A sampler has none, since it is part of its texture there.
 */
glsl?: number,
/**
 * Its register in HLSL, such as `t1`. The space is the binding's group.
 */
hlsl: string,
/**
 * Its index in MSL, among the buffers, the textures or the samplers.
 */
msl: number, };

/**
 * A scalar, a vector or a matrix in a buffer, or an array of one of those.
 */
export type Member = {
/**
 * Its name in the source, after those of the structs that hold it: `light.color`, `lights[2].color`.
 */
name: string,
/**
 * GLSL's name for its type, or for its elements' type. A `bool` takes 32 bits.
 */
type: string,
/**
 * In bytes, from the start of the buffer.
 */
offset: number,
/**
 * An array's length, or 0 where the buffer's size decides it.
 */
count?: number,
/**
 * The bytes from one element of an array to the next.
 */
stride?: number,
/**
 * The bytes from one column of a matrix to the next, or from one row to the next where `row_major` is set.
 */
matrixStride?: number,
/**
 * Set for a matrix that is stored row by row.
 */
rowMajor?: boolean,
/**
 * Set for a uniform that SkSL's `layout(color)` marks as a colour.
 */
color?: boolean,
/**
 * What the shader's host puts here, such as `time`.
 */
feed?: string, };

/**
 * All that a compile gives without being asked further.
 */
export type Summary = {
/**
 * The language that the source was read as.
 */
lang: Language,
/**
 * The kind of program that it was read as, where the language has kinds.
 */
stage?: Stage,
/**
 * Whether the source counts pixels from the bottom, as GL does.
 */
lowerLeft: boolean, diagnostics: Array<Diagnostic>, wgsl?: string,
/**
 * The group and the number of each resource that the WGSL declares, and that no entry point uses.
 */
unusedBindings?: Array<[number, number]>, reflection?: Reflection, hosting?: Hosting,
/**
 * Whether the text has a sign of some host of GLSL, whichever host it was read for.
 */
resemblesHost: boolean,
/**
 * What each `#include` asked for. Reading ends at one that finds nothing.
 */
includes: Array<IncludeUse>,
/**
 * One for each entry point.
 */
entryHints: Array<EntryHint>,
/**
 * In HLSL, the functions that could be the entry point.
 */
entryChoices?: Array<EntryChoice>,
/**
 * The front end, and then each pass that ran. Empty where the source has an error.
 */
steps: Array<Step>, milliseconds: number,
/**
 * Set where the request has a live number.
 */
live?: LiveFeed, };

/**
 * The uniforms that took a live number's place. There are none if the code never reads the number.
 */
export type LiveFeed = { uniforms: Array<LiveUniform>,
/**
 * Whether the number is in a loop's start, test or step.
 */
steersLoop: boolean,
/**
 * Whether only another compile can say what another value of the number means.
 */
needsCompiler: boolean, };

export type LiveUniform = { values: Array<number>,
/**
 * 1 or -1 where it holds the number times that, and else 0.
 */
sign: number, };

export type IncludeUse = {
/**
 * As it is written.
 */
path: string,
/**
 * The name of the source that has the `#include`.
 */
from: string,
/**
 * The name of the file that was found.
 */
file?: string, };

/**
 * The phases of a compile that change the IR, in their order.
 */
export type Phase = "read" | "adapt" | "optimize" | "settle" | "shape" | "leave-ssa";

export type EntryChoice = { name: string, stage: Stage, };

/**
 * What an entry point's code suggests about the draw or the dispatch that it was written for.
 */
export type EntryHint = { entry: string,
/**
 * Where it reads the vertex's index: the length of the longest array of its own that it looks into. Else 0.
 */
corners: number, readsInstance: boolean,
/**
 * Whether a kernel can tell one workgroup from another.
 */
readsWorkgroup: boolean, };

/**
 * How the host that a source was written for would run it.
 */
export type Hosting = { name: HostName, label: string,
/**
 * In the order in which the host shows them.
 */
controls: Array<HostControl>,
/**
 * The shader runs once for each. Without any it runs once, for the screen.
 */
passes: Array<HostPass>,
/**
 * For each channel, what it reads until the user chooses: a built-in texture, `beat` or `terminal`.
 */
standIns: Array<string>,
/**
 * The files that the shader asks for by name, each after the name of its texture.
 */
imports: Array<[string, string]>,
/**
 * Whether pictures and targets repeat beyond their edges.
 */
repeats: boolean,
/**
 * Whether a picture's top row is at v = 0, though pixels are counted from the bottom.
 */
hasPicturesTopFirst: boolean,
/**
 * What the alpha of the picture means.
 */
alpha: 'opaque' | 'straight' | 'premultiplied',
/**
 * What a vertex shader is given to draw.
 */
mesh: 'quad' | 'sphere',
/**
 * Whether y runs down, as on a 2D canvas. The quad is then the unit square, and is scaled to pixels.
 */
isYDown: boolean,
/**
 * A kernel that is not listed runs in every frame, once for each pixel.
 */
dispatches: Array<HostDispatch>,
/**
 * Set where the code has the picture's size built in.
 */
size?: [number, number],
/**
 * The size of a storage buffer whose array has no length.
 */
bufferBytes?: number,
/**
 * Whether the picture holds linear light, which the screen needs encoded as sRGB.
 */
isLinear: boolean, };

/**
 * What a host knows of the control of a uniform.
 */
export type HostControl = { name: string, label?: string,
/**
 * Without it, the uniform's type and name decide. An event is true for one frame.
 */
kind?: 'color' | 'event' | 'menu', range?: [number, number],
/**
 * One number stands for every component.
 */
initial: Array<number>,
/**
 * A menu's values, each with its label.
 */
choices: Array<[number, string]>, };

/**
 * One run of the shader in a frame.
 */
export type HostPass = {
/**
 * The texture through which the shader reads what this pass drew.
 */
target?: string,
/**
 * Whether the next frame can read it too.
 */
isPersistent: boolean, isFloat: boolean,
/**
 * A formula in postfix order. An empty one stands for the picture's own.
 */
width: Array<Term>, height: Array<Term>, };

/**
 * A part of a formula.
 */
export type Term = number | string;

export type HostDispatch = { entry: string, workgroups?: [number, number, number], repeats?: number,
/**
 * Whether it runs only in frame 0.
 */
isOnce: boolean, };

/**
 * One run of a pass, or of the front end.
 */
export type Step = { name: string, phase: Phase, changed: boolean,
/**
 * The module's size afterwards.
 */
instructions: number, milliseconds: number, remarks: Array<Remark>, };

/**
 * What a pass did or declined to do, and why.
 */
export type Remark = { message: string, location?: Location, };

export type PassInfo = { name: string, help: string,
/**
 * Whether it is one of a target's own passes.
 */
required: boolean, };

/**
 * An output as text, and what the compiler knows of its lines.
 */
export type Listing = { text: string,
/**
 * A line that is made of several source lines has a link for each, the chief one first.
 */
links: Array<Link>, functions?: Array<FunctionLines>, definitions?: Array<Definition>, };

export type PortQuestion = { to: "wgsl" | "hlsl" | "glsl" | "msl" | "sksl",
/**
 * Asks for a function from the pixel's position to its colour, in place of a whole shader.
 */
function?: PortFunction, };

export type PortFunction = { name: string,
/**
 * The code to write for a resource, by its name in the source.
 */
spellings: { [key in string]: string },
/**
 * Names that the code round the port has taken.
 */
reserved: Array<string>, };

export type PortAnswer = {
/**
 * The source's errors, or else all that the port has to say.
 */
diagnostics: Array<Diagnostic>,
/**
 * Missing after an error.
 */
listing?: Listing,
/**
 * For a plain function, the lines that the file round it must start with.
 */
directives: Array<string>, resources: Array<PortResource>, };

/**
 * A uniform, a texture, a sampler or a buffer that a port uses.
 */
export type PortResource = { sourceName: string, name: string, kind: "uniform" | "texture" | "sampler" | "buffer",
/**
 * As the port writes it. Of an array, it is that of an element.
 */
type: string,
/**
 * The same in GLSL, as reflection has it. It is empty for a struct.
 */
glslType: string,
/**
 * The length of an array.
 */
count?: number, };

/**
 * A function of a [`Listing`], with its first and its last line, counted from 1.
 */
export type FunctionLines = { name: string, first: number, last: number, };

/**
 * The line of a [`Listing`] that defines an id, such as `%sum`. In the IR, each function may have its own of a name.
 */
export type Definition = { line: number, id: string, };

/**
 * Ties a line of a [`Listing`] to the source.
 */
export type Link = {
/**
 * The line of the listing, from 1.
 */
line: number,
/**
 * The source line that it was made from, and then each call that it was inlined through, innermost first.
 */
origins: Array<SourceLine>, };

export type SourceLine = {
/**
 * An index into the request's sources, and on into its files.
 */
source: number, line: number, };

export type Graph = { nodes: Array<GraphNode>, edges: Array<GraphEdge>, };

/**
 * A function, or a block of one.
 */
export type GraphNode = {
/**
 * Its name, as its listing has it.
 */
id: string,
/**
 * A block's instructions.
 */
lines: Array<string>,
/**
 * As in a [`Link`]: of the function, or of each instruction.
 */
origins: Array<Array<SourceLine>>, };

export type GraphEdge = { from: string, to: string, label?: string,
/**
 * Whether it only says where a construct ends or a loop goes on. Control never takes it.
 */
isStructural: boolean, };

/**
 * What a name means at a place in the source.
 */
export type Meaning = { name: string, kind: string,
/**
 * Its declaration, or each of its overloads.
 */
signatures: Array<string>, help?: string,
/**
 * What is built in has none.
 */
definition?: Location, };

/**
 * What is left of a source line once every pass has run, in instructions. Jumps do not count.
 */
export type LineCost = { place: SourceLine, own: number,
/**
 * Those that the calls on the line brought in.
 */
inlined: number, };

export type CallSite = { callee: string, location: Location, };

export type OperationInfo = { name: string, help: string,
/**
 * What it becomes in SPIR-V, as the disassembly spells it.
 */
opcodes: Array<string>, };

/**
 * Estimates, since a driver compiles the shader again. Each instruction counts once, however often it runs.
 */
export type Stats = { instructions: WorkCounts,
/**
 * As `instructions`, but arithmetic and transcendental ones count once for each lane.
 */
scalarOperations: WorkCounts, peakLiveScalars: number, peakLocation?: Location, divergentBranches: Array<DivergentBranch>, indexedArrays: Array<IndexedArray>,
/**
 * Empty unless there is a fragment shader.
 */
uniformWork: Array<UniformWork>, };

export type WorkCounts = { arithmetic: number, transcendental: number, texture: number, memory: number, branch: number, };

/**
 * An `if` or a `switch` at which invocations may go different ways.
 */
export type DivergentBranch = { location?: Location,
/**
 * Inlining and unrolling make copies.
 */
copies: number,
/**
 * From what varies by nature to the condition.
 */
reasons: Array<Remark>, };

/**
 * A variable of each invocation that has a computed index, so that it may not fit in registers.
 */
export type IndexedArray = { name: string, scalars: number,
/**
 * Of one such index.
 */
location?: Location, };

/**
 * The instructions of one line that give every pixel the same result.
 */
export type UniformWork = { location: Location, instructions: number, };

export type AnalysisName = "liveness" | "uniformity" | "dominators";

/**
 * The IR, with what an analysis says of its lines and of the source's.
 */
export type AnalysisView = { listing: Listing, notes: Array<ListingNote>, marks: Array<SourceMark>,
/**
 * The line of the listing to look at first.
 */
focus?: number, };

export type ListingNote = {
/**
 * From 1.
 */
line: number, text: string, };

export type SourceMark = { place: SourceLine, text: string, };

export type Probe = { "expression": [number, number, number] } | { "input": string } | "work";

export type Invocation = {
/**
 * The name of the entry point. Without one it is the first.
 */
entry?: string,
/**
 * The invocations of a dispatch along each axis.
 */
size: [number, number, number],
/**
 * A pixel as the shader counts it, a place in the dispatch's first layer, or a vertex's index and its instance.
 */
at: [number, number],
/**
 * Uniforms, by the names that reflection gives.
 */
values: { [key in string]: Array<number> },
/**
 * What each storage buffer holds on the GPU, by the name of its binding.
 */
buffers: Record<string, Uint32Array>,
/**
 * Four numbers for each of a vertex's attributes. For each of a fragment shader's inputs, four for each pixel of
 * the 2×2 quad, row by row.
 */
varyings: { [key in string]: Array<number> }, textures: Array<TextureInput>, };

/**
 * Its texels come apart from it, after those of the texture before.
 */
export type TextureInput = {
/**
 * A texture's or a sampler's.
 */
name: string,
/**
 * The width, the height and the layers.
 */
size: [number, number, number],
/**
 * `nearest`, `linear` or `mipmap`.
 */
filter: string,
/**
 * `clamp` or `repeat`.
 */
wrap: string, };

export type Trace = {
/**
 * The first stands for code that has no place in the source.
 */
sites: Array<Site>, variables: Array<TracedVariable>,
/**
 * The scope around each scope.
 */
scopeParents: Array<number | null>,
/**
 * The lines on which a breakpoint can stop a run.
 */
breakpointLines: Array<BreakpointLine>,
/**
 * Whether the run went on past what a trace can hold.
 */
isCutShort: boolean, instructions: number,
/**
 * Missing for a discarded pixel, and in other stages.
 */
color?: [number, number, number, number],
/**
 * Where the NaN or the infinity in the run's result was made. If the result has none, the first that the run made.
 */
nonFinite?: NonFinite,
/**
 * The way from that result back to the operation that began it, with one step for each line.
 */
nonFinitePath: Array<NonFinite>,
/**
 * Why the run did not come to its end.
 */
failure?: string, };

/**
 * A place in the code.
 */
export type Site = {
/**
 * An index into the request's sources, and on into its files.
 */
source: number,
/**
 * From 1. Where the trace is of a step's IR, this is a line of that listing.
 */
line: number, scope?: number, function: string,
/**
 * The position of its instruction in the module's text, from 1.
 */
order: number, };

export type TracedVariable = { name: string, type: TracedType, isGlobal: boolean,
/**
 * Of its declaration, or 0.
 */
line: number,
/**
 * Where it can be seen. A value of the IR has none, and is shown in all of its function.
 */
scope?: number,
/**
 * It exists only at sites whose `order` is greater. Before those, it would have its value of a loop's last turn.
 */
order: number, };

/**
 * A scalar, a vector or a matrix is known by its name.
 */
export type TracedType = { name: string, components: number,
/**
 * Of an array.
 */
element?: TracedType, members: Array<[string, TracedType]>, };

/**
 * Where a breakpoint on a line of a source stops.
 */
export type BreakpointLine = { source: number, line: number,
/**
 * The line itself if it has code, or else the next in its function that has.
 */
stopsOn: number,
/**
 * Whether it comes before all of its function's code, and so stops just once in a call.
 */
isHeading: boolean, };

/**
 * An operation that gave a NaN or an infinity.
 */
export type NonFinite = { site: number,
/**
 * Missing where it came after the trace was cut short.
 */
stop?: number,
/**
 * The operation with its operands' values: `sqrt -1.0`.
 */
operation: string, result: string, isNan: boolean, };

/**
 * Where in the code a run stands, and what the debugger shows there.
 */
export type View = { site: number,
/**
 * Indices into the trace's variables.
 */
variables: Array<number>, };

/**
 * Asks for the value of a watch, or of a breakpoint's condition, in a recorded run.
 */
export type WatchQuestion = { text: string, view: View,
/**
 * They are tried in turn, until the value at one is true.
 */
stops: Array<number>, };

export type Watched = { type: TracedType,
/**
 * Its scalars, in one flat list.
 */
numbers: Array<number>, };

export type WatchAnswer = { stop: number, value: Watched, } | { stop: number, problem: string, } | { needs: Array<Binding>, };

export type ShadertoyProject = { id: string, name: string, author: string, description: string, passes: Array<ShadertoyPass>, };

export type ShadertoyPass = { name: 'Image' | 'Common' | 'Buffer A' | 'Buffer B' | 'Buffer C' | 'Buffer D' | 'Cube A' | 'Sound', code: string, inputs: Array<ShadertoyInput>, };

export type ShadertoyInput = { channel: number,
/**
 * Shadertoy's word: `buffer`, `cubemap`, `keyboard`, `texture`, `volume`, `video`, `music`, `mic` and so on.
 */
type: string,
/**
 * The pass whose output this is.
 */
pass?: 'Buffer A' | 'Buffer B' | 'Buffer C' | 'Buffer D' | 'Cube A', id: string, path: string, filter: string, wrap: string, vflip: boolean, srgb: boolean, };

export const HOST_LABELS = {
  "isf": "ISF",
  "gl-transitions": "gl-transitions",
  "flutter": "Flutter",
  "bonzomatic": "Bonzomatic",
  "p5": "p5.js",
  "three": "three.js",
  "twigl": "twigl",
  "ghostty": "Ghostty",
  "windows-terminal": "Windows Terminal",
  "mpc-hc": "MPC-HC",
  "compute-toys": "compute.toys",
} as const;
