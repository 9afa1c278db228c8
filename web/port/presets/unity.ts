// An unlit shader for Unity, whose uniforms and textures are the properties of its material.
import { parseType } from '../../render/core/layout';
import { lines, type Needs, type Preset, SHADE, type Uniform } from '../preset';
import { declarator, hlslGlobal, shortest } from '../values';

const SUPPLIES = { time: '_Time.y', frame: 'floor(_Time.y * 60.0)', size: '_Size.xy' };

/** Of all that UnityCG.cginc declares, the names that a shader might have too. */
const DECLARED = `_Time _SinTime _CosTime _ScreenParams _WorldSpaceCameraPos _ProjectionParams Luminance fixed fixed2 fixed3 fixed4
  GammaToLinearSpace LinearToGammaSpace Linear01Depth LinearEyeDepth UnpackNormal ParallaxOffset ENDHLSL`;

const TEXTURE_KINDS: Record<string, string> = { sampler2D: '2D', sampler3D: '3D', samplerCube: 'Cube' };

/** A material has properties for floats and their vectors. */
function isProperty({ role, glslType, count }: Uniform): boolean {
  const { scalar, columns } = parseType(glslType);
  return !role && scalar === 'float' && columns === 1 && count === undefined;
}

function propertyOf({ name, glslType, values }: Uniform): string {
  const [x, y, z, w] = [0, 1, 2, 3].map((lane) =>
    shortest(values[lane] ?? 0)
      .toFixed(6)
      .replace(/\.?0+$/, ''),
  );
  const kindAndValue = glslType === 'float' ? `Float) = ${x}` : `Vector) = (${x}, ${y}, ${z}, ${w})`;
  return `        ${name} ("${name}", ${kindAndValue}`;
}

/** Unity gives a texture's own sampler to the variable whose name is `sampler` and the texture's. */
function spell({ textures, samplers }: Needs): Record<string, string> {
  const spellings: Record<string, string> = {};
  for (const [index, { sourceName }] of samplers.entries()) {
    const texture = textures.find((each) => sourceName === `${each.sourceName}_sampler`);
    spellings[sourceName] = texture ? `sampler${texture.name}` : `sampler${index}_linear_repeat`;
  }
  return spellings;
}

function refuse({ textures }: Needs): string | undefined {
  const other = textures.find(({ glslType, count }) => !TEXTURE_KINDS[glslType] || count !== undefined);
  return other && `The preset for Unity has no property for a texture such as \`${other.sourceName}\`.`;
}

function before({ title, uniforms, textures, samplers, isLowerLeft }: Needs): string {
  const properties = uniforms.filter(isProperty);
  const others = uniforms.filter((uniform) => !isProperty(uniform));
  return lines(
    '// Save this in Assets, make a material of it, and put that on a quad. Size is the picture’s, in pixels.',
    textures.length > 0
      ? `// Import textures without sRGB${isLowerLeft ? '' : ', and turn them upside down'}.`
      : [],
    `Shader "Ports/${title.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || 'Untitled'}"`,
    '{',
    '    Properties',
    '    {',
    '        _Size ("Size", Vector) = (1280, 720, 0, 0)',
    properties.map(propertyOf),
    textures.map(({ name, glslType }) => `        ${name} ("${name}", ${TEXTURE_KINDS[glslType]}) = "" {}`),
    '    }',
    '    SubShader',
    '    {',
    '        Pass',
    '        {',
    'HLSLPROGRAM',
    '#pragma target 4.5',
    '#pragma vertex vert_img',
    '#pragma fragment frag',
    '#include "UnityCG.cginc"',
    '',
    'float4 _Size;',
    properties.map((uniform) => `${declarator(uniform)};`),
    [...textures, ...samplers].map(({ type, name }) => `${type} ${name};`),
    others.map((uniform) => hlslGlobal(uniform, SUPPLIES)),
    '',
  );
}

const AFTER = lines(
  '',
  'float4 frag(v2f_img mesh) : SV_Target {',
  `    float3 color = saturate(${SHADE}(mesh.uv * _Size.xy).rgb);`,
  '#ifndef UNITY_COLORSPACE_GAMMA',
  '    color = GammaToLinearSpace(color);',
  '#endif',
  '    return float4(color, 1.0);',
  '}',
  'ENDHLSL',
  '        }',
  '    }',
  '}',
);

export const unity: Preset = {
  label: 'Unity',
  to: 'hlsl',
  extension: 'shader',
  reserved: ['_Size', 'frag', 'vert_img', 'v2f_img', ...DECLARED.split(/\s+/)],
  spell,
  refuse,
  wrap: (needs) => ({ before: before(needs), after: AFTER }),
  // Unity looks for the end of the program even in a comment.
  escape: (code) => code.replace(/\bENDHLSL\b/g, 'END HLSL'),
};
