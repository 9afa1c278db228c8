-- Neovim runs this after the manual's set-up lines, in an empty project.

local PATIENCE_MS = 60000
local client

local function same(found, wanted)
  if not vim.deep_equal(found, wanted) then
    error('found ' .. vim.inspect(found) .. ', wanted ' .. vim.inspect(wanted), 2)
  end
end

local function has(text, part)
  if not text:find(part, 1, true) then error(vim.inspect(text) .. ' lacks ' .. part, 2) end
end

local function write(name, text)
  vim.fn.mkdir(vim.fs.dirname(name), 'p')
  vim.fn.writefile(vim.split(text, '\n'), name)
end

local function open(name)
  vim.cmd.edit(name)
  assert(vim.wait(PATIENCE_MS, function()
    client = vim.lsp.get_clients({ bufnr = 0 })[1]
    return client ~= nil
  end), 'no server for ' .. name)
end

local function text_of(name)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufnr(name), 0, -1, true), '\n')
end

-- Puts the cursor where `\zs` is in the pattern, or at its start.
local function go(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search([[\C\V]] .. pattern, 'c') > 0, 'no ' .. pattern)
end

local function try(method, extra)
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params = vim.tbl_extend('force', params, extra or {})
  return assert(client:request_sync('textDocument/' .. method, params, PATIENCE_MS, vim.fn.bufnr()))
end

local function ask(method, pattern, extra)
  go(pattern)
  local reply = try(method, extra)
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

local function field(items, name)
  return vim.tbl_map(function(item) return item[name] end, items)
end

local function place(location)
  return vim.fs.basename(vim.uri_to_fname(location.uri)) .. ':' .. location.range.start.line + 1
end

local function references(pattern)
  return vim.tbl_map(place, ask('references', pattern, { context = { includeDeclaration = true } }))
end

local function rename(pattern, name)
  vim.lsp.util.apply_workspace_edit(ask('rename', pattern, { newName = name }), client.offset_encoding)
  -- A file that the edit has loaded is not yet open in the server.
  vim.cmd('silent wall')
end

local function refusal(pattern, name)
  go(pattern)
  return try('rename', { newName = name }).err.message
end

-- Waits until the only error has these words in it, or with no words until there is none.
local function only_error(words)
  local found
  assert(vim.wait(PATIENCE_MS, function()
    found = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
    if not words then return #found == 0 end
    return #found == 1 and found[1].message:find(words, 1, true) ~= nil
  end), vim.inspect(found))
  return found[1]
end

local function hints()
  local range = { start = { line = 0, character = 0 }, ['end'] = { line = 99, character = 0 } }
  local by_line = {}
  for _, hint in ipairs(try('inlayHint', { range = range }).result) do
    by_line[hint.position.line + 1] = hint.label
  end
  return by_line
end

vim.cmd('filetype on')
-- Otherwise an edit of one buffer may come after a question about another.
vim.lsp.config('shaderscope', { flags = { debounce_text_changes = 0 } })

write('lib/light.glsl', [[
struct Light { vec3 color; float power; };
// How bright it is.
float shade(Light light, float power) {
  return light.power * exp2(power);
}
float shade(float power) { return power; }
#define DIM(power) shade(power)]])
write('sky.frag', [[
#version 450
#include "lib/light.glsl"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
  Light sun = Light(vec3(1), uv.y);
  float unused = tan(uv.x);
  /* 🌞 shade */ float level = shade(sun, uv.x);
  color = vec4(levle);
}]])
write('closed.frag', [[
#version 450
#include "lib/light.glsl"
layout(location = 0) out vec4 color;
void main() { color = vec4(shade(Light(vec3(0), 1.0), DIM(2.0))); }]])

open('sky.frag')
local typo = only_error('levle')
same({ typo.lnum, typo.col }, { 8, 15 })
go('levle')
local range = vim.lsp.util.make_range_params(0, client.offset_encoding).range
local fix = ask('codeAction', 'levle', { range = range, context = { diagnostics = {} } })[1]
vim.lsp.util.apply_workspace_edit(fix.edit, client.offset_encoding)
has(text_of('sky.frag'), 'vec4(level)')
only_error()

same(hints()[7], 'optimized away')
has(hints()[8], '2 inlined')
has(ask('hover', 'shade(sun').contents.value, 'float shade(Light light, float power)')
has(ask('hover', 'shade(sun').contents.value, 'How bright it is')
has(ask('hover', 'tan(').contents.value, 'float tan(float)')
same(place(ask('definition', 'shade(sun')), 'light.glsl:3')
same(place(ask('definition', 'light.glsl')), 'light.glsl:1')
local help = ask('signatureHelp', [[shade(sun, \zsuv]])
local signature = help.signatures[help.activeSignature + 1]
local bounds = signature.parameters[help.activeParameter + 1].label
same(signature.label:sub(bounds[1] + 1, bounds[2]), 'float power')
same(field(ask('documentSymbol', 'main'), 'name'), { 'uv', 'color', 'main' })

vim.fn.append(8, '  sun. ')
same(field(ask('completion', [[sun.\zs ]]), 'label'), { 'color', 'power' })
vim.fn.setline(9, '  s ')
local offered = field(ask('completion', [[  s\zs ]]), 'label')
for _, name in ipairs({ 'sun', 'shade', 'smoothstep', 'DIM' }) do
  assert(vim.list_contains(offered, name), name)
end
vim.cmd('9delete')

-- One overload, in a file that is not open too, and not in the comment.
same(references('shade(sun'), { 'closed.frag:4', 'light.glsl:3', 'sky.frag:8' })
has(refusal('level =', 'sun'), 'would break')
has(refusal('level =', '2x'), 'not a name')
has(refusal('tan(', 'tangent'), 'your own files')
rename('shade(sun', 'brightness')
has(text_of('sky.frag'), '/* 🌞 shade */ float level = brightness(sun')
has(text_of('closed.frag'), 'brightness(Light(vec3(0), 1.0), DIM(2.0))')
rename('Light sun', 'Lamp')
has(text_of('lib/light.glsl'), 'float brightness(Lamp light')
has(text_of('sky.frag'), 'Lamp sun = Lamp(')

-- The header has no `#version`, so it is right only as a part of a shader. Its edits are not saved.
open('lib/light.glsl')
same(references([[float \zspower; }]]), { 'light.glsl:1', 'light.glsl:4' })
same(references([[DIM(\zspower]]), { 'light.glsl:7', 'light.glsl:7' })
same(field(ask('documentSymbol', 'DIM'), 'name'), { 'Lamp', 'brightness', 'shade', 'DIM' })
has(hints()[4], 'instruction')
same(references('shade(float'), { 'light.glsl:6', 'light.glsl:7' })
vim.fn.append(0, 'uint broken = missing;')
same(only_error('missing').lnum, 0)
open('sky.frag')
same(only_error('in an included file: there is no').lnum, 1)

write('a.wgsl', [[
struct Wave { height: f32 }
@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let größe = Wave(at.x);
  { let größe = größe.height + 1; return vec4f(größe); }
}]])
open('a.wgsl')
rename('größe = Wave', 'wave')
has(text_of('a.wgsl'), 'let größe = wave.height + 1; return vec4f(größe);')
same(references('height + 1'), { 'a.wgsl:1', 'a.wgsl:4' })
same(references('Wave(at'), { 'a.wgsl:1', 'a.wgsl:3' })
has(hints()[4], 'instruction')

write('a.hlsl', [[
cbuffer Inputs { float gain; };
float4 main(float4 at : SV_Position) : SV_Target {
  return saturate(at * gain);
}]])
open('a.hlsl')
has(ask('hover', 'saturate').contents.value, '```hlsl')
same(references('gain)'), { 'a.hlsl:1', 'a.hlsl:3' })
has(hints()[3], 'instructions')

write('a.sksl', 'uniform half gain;\nhalf4 main(float2 at) { return half4(gain, at, nothing); }')
open('a.sksl')
same(only_error('nothing').lnum, 1)
same(place(ask('definition', 'gain, at')), 'a.sksl:1')

-- The compiler blanks a non-breaking space, which must not move a column in a file that is not open.
write('gain.glsl', 'const float gain = 2.0;')
write('pasted.frag', '#version 450\n#include "gain.glsl"\nvoid main() {\u{a0}float\u{a0}x = gain; }')
open('gain.glsl')
rename('gain', 'boost')
has(text_of('pasted.frag'), 'x = boost; }')

write('fade.glsl', 'vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }')
open('fade.glsl')
has(ask('hover', 'progress').contents.value, 'gl-transitions: ')

vim.filetype.add({ extension = { ir = 'glsl', spvasm = 'glsl' } })
write('a.ir', 'fn f(%x: float) -> float {\n  %y: float = sin %z\n  return %y\n}')
open('a.ir')
same(only_error('%z').lnum, 1)
vim.fn.setline(2, '  %y: float = sin %x')
only_error()
same(hints(), {})
write('a.spvasm', 'OpCapability Shader\nOpNonsense')
open('a.spvasm')
same(only_error('OpNonsense').lnum, 1)

same(try('unheardOf').err.code, -32601)
local status
vim.api.nvim_create_autocmd('LspDetach', { callback = function() status = 'stopped' end })
client:stop()
assert(vim.wait(PATIENCE_MS, function() return status ~= nil end), 'the server did not stop')
print('all is well')
