// The `.json` that compute.toys keeps beside a shader: its sliders, its textures and one switch.
import * as v from 'valibot';
import { channelOf, setChannel } from './edit';
import { type Channel, InputError, type Project, type TextureName } from './model';

const finite = v.pipe(v.number(), v.finite());

const SettingsSchema = v.object({
  uniforms: v.array(
    v.object({
      name: v.string(),
      value: finite,
      minRange: v.nullish(finite, 0),
      maxRange: v.nullish(finite, 1),
    }),
  ),
  textures: v.array(v.object({ img: v.string() })),
  float32Enabled: v.nullish(v.boolean()),
});

const CHANNELS = 2;
/** By a part of the texture's address. Any other gets stone. */
const STAND_INS: [part: RegExp, texture: TextureName][] = [
  [/font/, 'font'],
  [/noise/, 'noise-rgba-256'],
  [/wood/, 'wood'],
  [/\.hdr$/, 'clouds'],
];

export function isToySettings(value: unknown): boolean {
  return v.is(v.object({ uniforms: v.array(v.unknown()), textures: v.array(v.unknown()) }), value);
}

/** The site's textures are not ours to ship, and no address is fetched. */
function channelFor(address: string): Channel {
  if (/\/blank\.\w+$/.test(address)) return channelOf({ kind: 'none' });
  const texture = STAND_INS.find(([part]) => part.test(address))?.[1] ?? 'stone';
  return { ...channelOf({ kind: 'texture', texture }), srgb: true, standInFor: 'texture' };
}

export function withToySettings(project: Project, value: unknown): Project {
  const { success, output, issues } = v.safeParse(SettingsSchema, value, { abortEarly: true });
  if (!success)
    throw new InputError(`The settings are damaged at ${v.getDotPath(issues[0])}: ${issues[0].message}`);
  const { uniforms, textures, float32Enabled } = output;
  let result: Project = {
    ...project,
    uniforms: Object.fromEntries(uniforms.map(({ name, value }) => [name, [value]])),
    ranges: Object.fromEntries(uniforms.map(({ name, minRange, maxRange }) => [name, [minRange, maxRange]])),
    defines: float32Enabled ? { FLOAT32_PASSES: '1' } : undefined,
  };
  for (const [index, { img }] of textures.slice(0, CHANNELS).entries()) {
    result = setChannel(result, 'Image', index, channelFor(img));
  }
  return result;
}
