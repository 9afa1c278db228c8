const a = 9223372036854775807 + 1; //~ too large for `abstract-int`
const b: i32 = 2147483648; //~ 2147483648 does not fit in `i32`
const c: u32 = -1; //~ -1 does not fit in `u32`
const d = 1e38f * 10; //~ too large for `f32`
const e = 1i << 31; //~ too large for `i32`
const f = 1u << 31;
const g = sqrt(-1.0); //~ not a number
const h = acosh(-300f); //~ less than 1
const i = normalize(vec2f(3e38)); //~ on the way to this result
const j = pow(-2.0, 2.0); //~ the base is negative
const k = vec2(1, 2)[2]; //~ the index 2 is out of range
const l = 012; //~ starts with a zero
const m = 0x1.0000001p0f; //~ has more bits than `f32`
const n = 2147483647i + 1i;
const_assert n < 0;
const_assert 1 > 2; //~ this assertion is false

fn partly(x: i32, y: f32) {
  _ = x / 0; //~ division by zero
  _ = y / 0;
  _ = x >> 32; //~ fewer than 32 bits
  _ = clamp(y, 1, 0); //~ `low` is greater than `high`
  _ = smoothstep(1, 1, y); //~ the two edges are equal
  _ = true || 1 / 0 == 0;
}
