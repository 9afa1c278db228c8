// Where the host sets nothing, an override has its default, which may depend on others.
@id(7) override gain = 2.0;
override twice1: f32 = gain * 2;
override count = u32(twice1) + 1;
override is_on = count > 4 && gain != 0;
var<private> start = vec2(gain, twice1);

@fragment fn main() -> @location(0) vec4f {
  return select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), is_on && count == 5 && start.y == 4);
}
