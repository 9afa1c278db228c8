// The fragment shader of a Material2d for Bevy. It imports nothing, since Bevy's way of importing differs by version.
import { lines, type Needs, type Preset, refuseOtherTextures, SHADE } from '../preset';
import { wgslAssignments, wgslGlobal } from '../values';

const SUPPLIES = { time: 'material.time', frame: 'material.frame', size: 'material.size' };

/** Bevy gives a material's texture one sampler, so each sampler goes with a texture of its own. */
function refuse(needs: Needs): string | undefined {
  if (needs.samplers.length > needs.textures.length) return 'Bevy gives each texture only one sampler.';
  return refuseOtherTextures(needs, 'Bevy');
}

function usage({ textures, isLowerLeft }: Needs): string[] {
  const text = [
    'For Bevy 0.19. Save this as `assets/port.wgsl`, add `Material2dPlugin::<PortMaterial>::default()` to the app, and',
    'put the material on a `Rectangle`. Set `size`, in pixels, and in each frame `time` and `frame`.',
    ...(textures.length > 0
      ? [`Load images without sRGB${isLowerLeft ? ', and turn them upside down' : ''}.`]
      : []),
    '',
    'use bevy::{prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef};',
    'use bevy::sprite_render::{Material2d, Material2dPlugin};',
    '',
    '#[derive(Asset, TypePath, AsBindGroup, Clone)]',
    'struct PortMaterial {',
    '    #[uniform(0)] size: Vec2,',
    '    #[uniform(0)] time: f32,',
    '    #[uniform(0)] frame: f32,',
    ...textures.map(
      (_, index) =>
        `    #[texture(${2 * index + 1})] #[sampler(${2 * index + 2})] image_${index}: Handle<Image>,`,
    ),
    '}',
    '',
    'impl Material2d for PortMaterial {',
    '    fn fragment_shader() -> ShaderRef { "port.wgsl".into() }',
    '}',
  ];
  return text.map((line) => `// ${line}`.trimEnd());
}

function before(needs: Needs): string {
  const { uniforms, textures, samplers, directives } = needs;
  const bound = (binding: number, name: string, type: string) =>
    `@group(2) @binding(${binding}) var ${name}: ${type};`;
  return lines(
    usage(needs),
    '',
    directives.length > 0 ? [...directives, ''] : [],
    'struct PortMaterial {',
    '    size: vec2f,',
    '    time: f32,',
    '    frame: f32,',
    '}',
    '',
    '@group(2) @binding(0) var<uniform> material: PortMaterial;',
    textures.map(({ name, type }, index) => bound(2 * index + 1, name, type)),
    samplers.map(({ name, type }, index) => bound(2 * index + 2, name, type)),
    uniforms.map(wgslGlobal),
    '',
  );
}

function after({ uniforms }: Needs): string {
  return lines(
    '',
    '@fragment',
    'fn fragment(@location(2) meshUv: vec2f) -> @location(0) vec4f {',
    wgslAssignments(uniforms, SUPPLIES),
    `    let color = saturate(${SHADE}(vec2f(meshUv.x, 1.0 - meshUv.y) * material.size).rgb);`,
    '    // Bevy takes linear light, and the shader gives sRGB.',
    '    let light = select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));',
    '    return vec4f(light, 1.0);',
    '}',
  );
}

export const bevy: Preset = {
  label: 'Bevy',
  to: 'wgsl',
  extension: 'wgsl',
  reserved: ['PortMaterial', 'material', 'fragment', 'meshUv'],
  refuse,
  wrap: (needs) => ({ before: before(needs), after: after(needs) }),
};
