// A web page that draws the port with WebGPU, and needs nothing else.
import { escapeHtml } from '../../project/markup';
import { inTemplate, lines, type Needs, type Preset, refuseOtherTextures, SHADE } from '../preset';
import { wgslAssignments, wgslGlobal } from '../values';

const SUPPLIES = { time: 'page.time', frame: 'page.frame', size: 'page.size' };

function before({ title, uniforms, textures, samplers, directives }: Needs): string {
  const resources = [...textures, ...samplers];
  return lines(
    '<!doctype html>',
    '<!-- Open this file in a browser that has WebGPU. Edit the shader below, and reload. -->',
    '<meta charset="utf-8">',
    `<title>${escapeHtml(title)}</title>`,
    '<style>body { margin: 0 } canvas { display: block; width: 100vw; height: 100vh }</style>',
    '<canvas></canvas>',
    '<script type="module">',
    'const code = /* wgsl */ `',
    directives,
    'struct Page {',
    '    size: vec2f,',
    '    time: f32,',
    '    frame: f32,',
    '}',
    '',
    '@group(0) @binding(0) var<uniform> page: Page;',
    resources.map(({ name, type }, index) => `@group(0) @binding(${index + 1}) var ${name}: ${type};`),
    uniforms.map(wgslGlobal),
    '',
  );
}

function textureLoader({ textures, isLowerLeft }: Needs): string[] {
  if (textures.length === 0) return [];
  return [
    '// Give each call of this the address of an image. Without one, the texture is gray.',
    'async function loadTexture(address) {',
    '  const source = address',
    '    ? await createImageBitmap(await (await fetch(address)).blob())',
    '    : new ImageData(Uint8ClampedArray.of(128, 128, 128, 255), 1);',
    '  const size = [source.width, source.height];',
    '  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;',
    "  const texture = device.createTexture({ size, usage, format: 'rgba8unorm' });",
    `  device.queue.copyExternalImageToTexture({ source, flipY: ${isLowerLeft} }, { texture }, size);`,
    '  return texture.createView();',
    '}',
    "const sampler = device.createSampler({ magFilter: 'linear', minFilter: 'linear', addressModeU: 'repeat', addressModeV: 'repeat' });",
    '',
  ];
}

function after(needs: Needs): string {
  const { uniforms, textures, samplers } = needs;
  return lines(
    '',
    '@vertex',
    'fn vertexMain(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {',
    '    let corners = array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3));',
    '    return vec4f(corners[index], 0, 1);',
    '}',
    '',
    '@fragment',
    'fn fragmentMain(@builtin(position) position: vec4f) -> @location(0) vec4f {',
    wgslAssignments(uniforms, SUPPLIES),
    // The layout of the pipeline has only what its entry points name.
    [...textures, ...samplers].map(({ name }) => `    _ = ${name};`),
    `    return ${SHADE}(vec2f(position.x, page.size.y - position.y));`,
    '}',
    '`;',
    '',
    'const adapter = await navigator.gpu?.requestAdapter();',
    "if (!adapter) throw new Error((document.body.textContent = 'This page needs WebGPU.'));",
    'const device = await adapter.requestDevice();',
    "const canvas = document.querySelector('canvas');",
    "const context = canvas.getContext('webgpu');",
    'const format = navigator.gpu.getPreferredCanvasFormat();',
    'context.configure({ device, format });',
    '',
    textureLoader(needs),
    'const module = device.createShaderModule({ code });',
    "const pipeline = device.createRenderPipeline({ layout: 'auto', vertex: { module }, fragment: { module, targets: [{ format }] } });",
    'const buffer = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });',
    'const resources = [',
    '  { buffer },',
    textures.map(({ name }) => `  await loadTexture(), // ${name}`),
    samplers.map(({ name }) => `  sampler, // ${name}`),
    '];',
    'const bindGroup = device.createBindGroup({',
    '  layout: pipeline.getBindGroupLayout(0),',
    '  entries: resources.map((resource, binding) => ({ binding, resource })),',
    '});',
    '',
    'let frame = 0;',
    'function draw(milliseconds) {',
    '  canvas.width = Math.max(1, canvas.clientWidth * devicePixelRatio);',
    '  canvas.height = Math.max(1, canvas.clientHeight * devicePixelRatio);',
    '  device.queue.writeBuffer(buffer, 0, Float32Array.of(canvas.width, canvas.height, milliseconds / 1000, frame++));',
    '  const encoder = device.createCommandEncoder();',
    '  const view = context.getCurrentTexture().createView();',
    "  const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });",
    '  pass.setPipeline(pipeline);',
    '  pass.setBindGroup(0, bindGroup);',
    '  pass.draw(3);',
    '  pass.end();',
    '  device.queue.submit([encoder.finish()]);',
    '  requestAnimationFrame(draw);',
    '}',
    'requestAnimationFrame(draw);',
    '</script>',
  );
}

export const page: Preset = {
  label: 'A WebGPU page',
  to: 'wgsl',
  extension: 'html',
  reserved: ['Page', 'page', 'vertexMain', 'fragmentMain', 'position'],
  refuse: (needs) => refuseOtherTextures(needs, 'a page'),
  wrap: (needs) => ({ before: before(needs), after: after(needs) }),
  escape: inTemplate,
};
