// The bytes after `tint` are free, as Firefox wants in a uniform buffer. No padding may be put there.
struct Tint { hue: f32, depth: f32, light: f32 }
struct Settings { gain: f32, @align(16) tint: Tint, @align(16) blend: f32 }
@group(0) @binding(0) var<uniform> settings: Settings;

fn sum(tint: Tint) -> f32 { return tint.hue + tint.depth + tint.light; }

@fragment fn main() -> @location(0) vec4f {
  let tint = settings.tint;
  let isRight = sum(tint) + settings.blend == settings.tint.hue + tint.depth + settings.tint.light + settings.blend;
  return select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), isRight);
}
