// What SPIR-V leaves undefined, WGSL defines.
@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
  let zero = i32(p.x < 0);
  let lowest = -2147483647 - 1 + zero;
  var ok = 7 / zero == 7 && 7 % zero == 0 && lowest / (zero - 1) == lowest && lowest % (zero - 1) == 0;
  ok &= all(vec2(8, 9) / vec2(zero, 2) == vec2(8, 4)) && (-8 >> u32(33 + zero)) == -4;
  ok &= u32(f32(zero) - 5) == 0 && extractBits(0xf0000000u, u32(28 + zero), 30) == 15;
  ok &= clamp(5, 9 + zero, 2) == 2 && countLeadingZeros(zero) == 32 && countTrailingZeros(zero) == 32;
  ok &= countLeadingZeros(zero - 1) == 0 && firstLeadingBit(zero - 4) == 1 && round(2.5 + f32(zero)) == 2;
  let bytes = pack4xI8(vec4(-1, 2, -3, 4 + zero));
  ok &= bytes == 0x04fd02ff && dot4I8Packed(bytes, bytes) == 30 && dot4U8Packed(bytes, 1) == 255;
  ok &= all(unpack4xI8(pack4xI8Clamp(vec4(-200, 200, 5, zero))) == vec4(-128, 127, 5, 0));
  ok &= quantizeToF16(2049 + f32(zero)) != 2049 && dot(vec2(2, 3), vec2(4, 5 + zero)) == 23;
  let halves = modf(-2.25 + f32(zero));
  ok &= halves.whole == -2 && halves.fract == -0.25;
  return select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), ok);
}
