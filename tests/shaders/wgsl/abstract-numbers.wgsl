// Abstract numbers have 64 bits, and become whatever their use asks for.
const big = 1 << 40;
const tiny = 1e-300;
const weights = array(1, 2.5, 4);
const parts = frexp(48.0);
const_assert big >> 38 == 4;
const_assert exp(200.0) > 1e86;
alias Pair = vec2<u32>;

@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
  let one = i32(p.x > 0);
  var ok = f32(tiny * 1e300) == 1 && weights[one] == 2.5 && parts.fract == 0.75 && parts.exp == 6;
  ok &= Pair(4294967295).y + u32(one) == 0 && 7 / 2 == 3 && 7 / 2.0 == 3.5 && -7 % 3 == -1;
  ok &= 0x1.8p1 == 3 && 0x1f == 31 && i32(3e9) == 2147483647 && i32(3e9f) == 2147483520;
  ok &= 5--one == 6 && (false && 1 / 0 == 0) == false;
  return select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), ok);
}
