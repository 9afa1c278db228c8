// Sources that grow in one direction, by file name. Each takes how far to grow.

export type Shapes = Record<string, (size: number) => string>;

const nest = (open: string, middle: string, close: string, depth: number) =>
  open.repeat(depth) + middle + close.repeat(depth);
export const each = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

export const glsl = (body: string, globals = '') => `#version 450
layout(location = 0) in vec2 p; layout(location = 0) out float x;
${globals}
void main() { x = p.x; int k = int(p.y); ${body} x += k; }`;

export const sksl = (body: string) => `half4 main(float2 p) { float x = p.x; ${body} return half4(x); }`;

export const wgsl = (body: string, globals = '') => `${globals}
@fragment fn main(@builtin(position) p: vec4f) -> @location(0) f32 { var x = p.x; ${body} return x; }`;

export const hlsl = (body: string, globals = '') => `${globals}
float main(float4 p : SV_Position) : SV_Target { float x = p.x; ${body} return x; }`;

export const ir = (body: string, globals = '') => `entry Fragment main
%p: ptr<Input, float> [Location(0)] = var
%out: ptr<Output, float> [Location(0)] = var
${globals}
fn main() {
%x0: float = load %p
%b: bool = lt %x0, 1.0
${body}
return
}`;

export const spirv = (body: string, globals = '') => `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %p %out
OpExecutionMode %main OriginUpperLeft
OpDecorate %p Location 0
OpDecorate %out Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%t0 = OpTypeFloat 32
%int = OpTypeInt 32 1
%one = OpConstant %int 1
%input = OpTypePointer Input %t0
%output = OpTypePointer Output %t0
%p = OpVariable %input Input
%out = OpVariable %output Output
${globals}
%main = OpFunction %void None %signature
%start = OpLabel
%x0 = OpLoad %t0 %p
%b = OpFOrdLessThan %bool %x0 %x0
${body}
OpReturn
OpFunctionEnd`;

/** By depth, for what SPIR-V and the output's WGSL have no need to nest. */
export const NESTED: Shapes = {
  'brackets.frag': (n) => glsl(`x = ${nest('x + (', 'x', ')', n)};`),
  'brackets.sksl': (n) => sksl(`x = ${nest('x + (', 'x', ')', n)};`),
  'calls.frag': (n) => glsl(`x = ${nest('sin(', 'x', ')', n)};`),
  'indices.frag': (n) => glsl(`int a[2] = int[](k, 1); k = ${nest('a[', 'k', ']', n)};`),
  'signs.frag': (n) => glsl(`x = ${'- '.repeat(n)}x;`),
  'assignments.frag': (n) => glsl(`${'x = '.repeat(n)}1.0;`),
  'swizzles.frag': (n) => glsl(`x = p${'.yx'.repeat(n)}.x;`),
  'blocks.frag': (n) => glsl(nest('{', 'x++;', '}', n)),
  'arrays.frag': (n) => glsl(`float a${'[1]'.repeat(n)}; a${'[k]'.repeat(n)} = x; x += a${'[0]'.repeat(n)};`),
  'structs.frag': (n) =>
    glsl(`S${n} s;`, `struct S0 { float a; };\n${each(n, (i) => `struct S${i + 1} { S${i} a; };`)}`),
  'macro-calls.frag': (n) => glsl(`x = ${nest('F(', 'x', ')', n)};`, '#define F(a) a'),
  'condition.frag': (n) => glsl('', `#if ${nest('(', '1', ')', n)}\n#endif`),
  'brackets.wgsl': (n) => wgsl(`x = ${nest('x + (', 'x', ')', n)};`),
  'calls.wgsl': (n) => wgsl(`x = ${nest('sin(', 'x', ')', n)};`),
  'indices.wgsl': (n) => wgsl(`var a = array(0, 1); x = f32(${nest('a[', 'i32(x)', ']', n)});`),
  'signs.wgsl': (n) => wgsl(`x = ${'- '.repeat(n)}x;`),
  'swizzles.wgsl': (n) => wgsl(`x = p${'.yx'.repeat(n)}.x;`),
  'blocks.wgsl': (n) => wgsl(nest('{', 'x += dpdx(x);', '}', n)),
  'arrays.wgsl': (n) => wgsl('', `alias T = ${nest('array<', 'f32', ', 1>', n)};`),
  'structs.wgsl': (n) => wgsl('', `struct S0 { a: f32 }\n${each(n, (i) => `struct S${i + 1} { a: S${i} }`)}`),
  'brackets.hlsl': (n) => hlsl(`x = ${nest('x + (', 'x', ')', n)};`),
  'calls.hlsl': (n) => hlsl(`x = ${nest('sin(', 'x', ')', n)};`),
  'signs.hlsl': (n) => hlsl(`x = ${'- '.repeat(n)}x;`),
  'swizzles.hlsl': (n) => hlsl(`x = p${'.yx'.repeat(n)}.x;`),
  'blocks.hlsl': (n) => hlsl(nest('{', 'x += 1;', '}', n)),
  'lists.hlsl': (n) => hlsl(`float y = ${nest('{', 'x', '}', n)};`),
  'templates.hlsl': (n) =>
    hlsl(`${nest('Box<', 'float', '> ', n)}box;`, 'template <class T> struct Box { T inner; };'),
  'structs.hlsl': (n) =>
    hlsl('', `struct S0 { float a; };\n${each(n, (i) => `struct S${i + 1} { S${i} a; };`)}`),
  'blocks.ir': (n) => ir(nest('block {\n', 'store %out, %x0\n', '}\n', n)),
  'arrays.ir': (n) => ir(`%a: ptr<${nest('array<', 'float', ', 1>', n)}> = var zeroed`),
  'arrays.spvasm': (n) =>
    spirv(
      '',
      each(n, (i) => `%t${i + 1} = OpTypeArray %t${i} %one`),
    ),
};

/** By depth, for what stays nested all the way to the target. */
export const NESTED_FLOW: Shapes = {
  'ifs.frag': (n) => glsl(nest('if (x > 0.0) { x = sin(x);', '', '} x *= 2.0;', n)),
  'loops.frag': (n) => glsl(nest('while (x < 1.0) {', 'x = sin(x);', '}', n)),
  'choices.frag': (n) => glsl(`x = ${nest('x > 0.0 ? ', 'sin(x++)', ' : x--', n)};`),
  'ifs.wgsl': (n) => wgsl(`x = dpdx(x); ${nest('if x > 0 { x = sin(x);', '', '} x *= 2;', n)}`),
  'loops.wgsl': (n) => wgsl(`x = dpdx(x); ${nest('while x < 1 {', 'x = sin(x);', '}', n)}`),
  'ifs.hlsl': (n) => hlsl(nest('if (x > 0) { x = sin(x);', '', '} x *= 2;', n)),
  'ifs.ir': (n) => ir(nest('if %b {\n', 'store %out, %x0\n', '}\n', n)),
  'ifs.spvasm': (n) =>
    spirv(
      `${each(n, (i) => `OpSelectionMerge %m${i} None\nOpBranchConditional %b %l${i} %m${i}\n%l${i} = OpLabel`)}
      OpStore %out %x0
      ${each(n, (i) => `OpBranch %m${n - 1 - i}\n%m${n - 1 - i} = OpLabel`)}`,
    ),
};

/** By length. None of these is nesting. */
export const FLAT: Shapes = {
  'sum.frag': (n) => glsl(`x = x${' + x'.repeat(n)};`),
  'commas.frag': (n) => glsl(`x = (x${', x += 1.0'.repeat(n)});`),
  'and.frag': (n) => glsl(`if (x > 0.0 ${each(n, (i) => `&& sin(x++) > ${i}.0`)}) x++;`),
  'else-if.frag': (n) => glsl(`${each(n, (i) => `if (x < ${i}.0) x = sin(x); else`)} x++;`),
  'cases.frag': (n) => glsl(`switch (k) { ${each(n, (i) => `case ${i}: x = sin(x);`)} }`),
  'returns.frag': (n) =>
    glsl('x = f();', `float f() { ${each(n, (i) => `if (x++ < ${i}.0) return x;`)} return x; }`),
  'functions.frag': (n) =>
    glsl(`f${n}();`, `void f0() { x++; }\n${each(n, (i) => `void f${i + 1}() { f${i}(); }`)}`),
  'constants.frag': (n) =>
    glsl(`x += a${n};`, `const float a0 = 1.0;\n${each(n, (i) => `const float a${i + 1} = a${i} + 1.0;`)}`),
  'macros.frag': (n) => glsl(`M${n}++;`, `#define M0 x\n${each(n, (i) => `#define M${i + 1} M${i}`)}`),
  'conditionals.frag': (n) => glsl('', nest('#if 1\n', '', '#endif\n', n)),
  'sum.wgsl': (n) => wgsl(`x = dpdx(x)${' + x'.repeat(n)};`),
  'else-if.wgsl': (n) => wgsl(`x = dpdx(x); ${each(n, (i) => `if x < ${i} { x = sin(x); } else`)} {}`),
  'aliases.wgsl': (n) =>
    wgsl('x = T0(x);', `${each(n, (i) => `alias T${i} = T${i + 1};`)} alias T${n} = f32;`),
  'functions.wgsl': (n) =>
    wgsl(
      'g0(&x);',
      `${each(n, (i) => `fn g${i}(p: ptr<function, f32>) { g${i + 1}(p); }`)}
      fn g${n}(p: ptr<function, f32>) { *p = dpdx(*p); }`,
    ),
  'overrides.wgsl': (n) =>
    wgsl('x += a0;', `${each(n, (i) => `override a${i} = a${i + 1} + 1;`)} override a${n} = 1.0;`),
  'sum.hlsl': (n) => hlsl(`x = x${' + x'.repeat(n)};`),
  'else-if.hlsl': (n) => hlsl(`${each(n, (i) => `if (x < ${i}) x = sin(x); else`)} {}`),
  'sum.ir': (n) => ir(`${each(n, (i) => `%x${i + 1} = add %x${i}, %x0`)} store %out, %x${n}`),
  'blocks.spvasm': (n) => spirv(each(n, (i) => `OpBranch %l${i}\n%l${i} = OpLabel`)),
};

const doublingMacros = (n: number, first: string, between: string) =>
  `#define M0 ${first}\n${each(n, (i) => `#define M${i + 1} M${i} ${between} M${i}`)}`;

/** By how many times they double. */
export const DOUBLING: Shapes = {
  'choices.hlsl': (n) =>
    hlsl(
      `x = f(${each(n, (i) => `x > ${i} ? a : b,`)} x);`,
      `Texture2D<float> a, b; float f(${each(n, (i) => `Texture2D<float> t${i},`)} float x) { return x; }`,
    ),
  'macros.frag': (n) => glsl(`M${n}`, doublingMacros(n, 'x++;', '')),
  'condition.frag': (n) => glsl('', `${doublingMacros(n, '1', '+')}#if M${n}\n#endif`),
  'arguments.frag': (n) => glsl(`x = ${nest('D(', 'x', ')', n)};`, '#define D(a) (a + a)'),
  'pasting.frag': (n) => glsl(`float ${nest('D(', 'y', ')', n)};`, '#define P(a) a##a\n#define D(a) P(a)'),
  'structs.frag': (n) =>
    glsl(`S${n} s;`, `struct S0 { float a; };\n${each(n, (i) => `struct S${i + 1} { S${i} a, b; };`)}`),
  'array.frag': (n) => glsl(`float a[1 << ${n}]; a[k] = x; x += a[1];`),
  'constants.frag': (n) =>
    glsl(
      '',
      `const float a0 = 1.0;\n${each(n, (i) => `const float a${i + 1}${'[2]'.repeat(i + 1)} = { a${i}, a${i} };`)}`,
    ),
  'constants.wgsl': (n) =>
    wgsl(`var v = a0;`, `${each(n, (i) => `const a${i} = array(a${i + 1}, a${i + 1});`)} const a${n} = 1.0;`),
  'local-constants.wgsl': (n) =>
    wgsl(`const a0 = 1.0; ${each(n, (i) => `const a${i + 1} = array(a${i}, a${i});`)} var v = a${n};`),
  'structs.wgsl': (n) =>
    wgsl(
      `var s: S${n};`,
      `struct S0 { a: f32 }\n${each(n, (i) => `struct S${i + 1} { a: S${i}, b: S${i} }`)}`,
    ),
  'structs.spvasm': (n) =>
    spirv(
      '',
      each(n, (i) => `%t${i + 1} = OpTypeStruct %t${i} %t${i}`),
    ),
};

export const doublingCalls = (n: number): string =>
  glsl(`f${n}();`, `void f0() { x = sin(x); }\n${each(n, (i) => `void f${i + 1}() { f${i}(); f${i}(); }`)}`);
