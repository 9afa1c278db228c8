// A pixel shader for Windows Terminal, whose first texture is the terminal's own picture.
import { lines, type Needs, type Preset, refuseOtherTextures, SHADE } from '../preset';
import { hlslGlobal } from '../values';

const SUPPLIES = { time: 'Time', frame: 'floor(Time * 60.0)', size: 'Resolution' };

/** The terminal, and the picture that `experimental.pixelShaderImagePath` names. */
const TEXTURES = ['shaderTexture', 'image'];

function refuse(needs: Needs): string | undefined {
  if (needs.textures.length > TEXTURES.length) return 'Windows Terminal gives a shader only two textures.';
  return refuseOtherTextures(needs, 'Windows Terminal');
}

function spell({ textures, samplers }: Needs): Record<string, string> {
  return Object.fromEntries([
    ...textures.map(({ sourceName }, index) => [sourceName, TEXTURES[index]]),
    ...samplers.map(({ sourceName }) => [sourceName, 'samplerState']),
  ]);
}

function before({ uniforms, textures }: Needs): string {
  return lines(
    '// Give the path of this file as "experimental.pixelShaderPath" in a profile of Windows Terminal’s settings.json.',
    '',
    'Texture2D shaderTexture : register(t0);',
    textures.length > 1 ? 'Texture2D image : register(t1);' : [],
    'SamplerState samplerState : register(s0);',
    '',
    'cbuffer PixelShaderSettings : register(b0) {',
    '    float Time;',
    '    float Scale;',
    '    float2 Resolution;',
    '    float4 Background;',
    '};',
    '',
    uniforms.map((uniform) => hlslGlobal(uniform, SUPPLIES)),
    '',
  );
}

function bodyOf({ textures, isLowerLeft }: Needs): string[] {
  const upright = `${SHADE}(float2(position.x, Resolution.y - position.y)).rgb`;
  if (textures.length === 0) {
    return [
      '    // The shader does not read the terminal, so the text is laid over its picture.',
      '    float4 text = shaderTexture.Sample(samplerState, uv);',
      '    float ink = saturate(4.0 * distance(text.rgb, Background.rgb));',
      `    return float4(lerp(saturate(${upright}), text.rgb, ink), 1.0);`,
    ];
  }
  if (!isLowerLeft) return [`    return float4(${upright}, 1.0);`];
  return [
    '    // The terminal’s rows count from the top. So do the pixels here, which keeps its text upright.',
    `    return float4(${SHADE}(position.xy).rgb, 1.0);`,
  ];
}

function after(needs: Needs): string {
  return lines(
    '',
    'float4 main(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target {',
    bodyOf(needs),
    '}',
  );
}

export const terminal: Preset = {
  label: 'Windows Terminal',
  to: 'hlsl',
  extension: 'hlsl',
  reserved: [
    ...TEXTURES,
    'samplerState',
    'PixelShaderSettings',
    'Time',
    'Scale',
    'Resolution',
    'Background',
    'main',
  ],
  spell,
  refuse,
  wrap: (needs) => ({ before: before(needs), after: after(needs) }),
};
