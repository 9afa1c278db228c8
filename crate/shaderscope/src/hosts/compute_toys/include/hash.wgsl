// `hashNM` gives N random numbers from 0 up to 1, which depend only on the M numbers of its argument.

fn _hash_stir(bits: vec4u) -> vec4u {
    let spread = (bits ^ (bits >> vec4(15u))) * 0x2c1b3c6du;
    return spread + spread.yzwx * 0x297a2d39u + (spread.zwxy >> vec4(7u));
}

fn _hash(p: vec4f) -> vec4f {
    // A zero must give the same numbers whichever its sign.
    let bits = select(bitcast<vec4u>(p), vec4u(), p == vec4f()) + vec4u(1, 0x9e3779b9, 0x3c6ef372, 0xdaa66d2b);
    return vec4f(_hash_stir(_hash_stir(_hash_stir(bits))) >> vec4(8u)) / 16777216.0;
}

fn hash11(p: f32) -> f32 { return _hash(vec4f(p, 0, 0, 0)).x; }
fn hash12(p: vec2f) -> f32 { return _hash(vec4f(p, 0, 0)).x; }
fn hash13(p: vec3f) -> f32 { return _hash(vec4f(p, 0)).x; }
fn hash14(p: vec4f) -> f32 { return _hash(p).x; }
fn hash21(p: f32) -> vec2f { return _hash(vec4f(p, 0, 0, 0)).xy; }
fn hash22(p: vec2f) -> vec2f { return _hash(vec4f(p, 0, 0)).xy; }
fn hash23(p: vec3f) -> vec2f { return _hash(vec4f(p, 0)).xy; }
fn hash24(p: vec4f) -> vec2f { return _hash(p).xy; }
fn hash31(p: f32) -> vec3f { return _hash(vec4f(p, 0, 0, 0)).xyz; }
fn hash32(p: vec2f) -> vec3f { return _hash(vec4f(p, 0, 0)).xyz; }
fn hash33(p: vec3f) -> vec3f { return _hash(vec4f(p, 0)).xyz; }
fn hash34(p: vec4f) -> vec3f { return _hash(p).xyz; }
fn hash41(p: f32) -> vec4f { return _hash(vec4f(p, 0, 0, 0)); }
fn hash42(p: vec2f) -> vec4f { return _hash(vec4f(p, 0, 0)); }
fn hash43(p: vec3f) -> vec4f { return _hash(vec4f(p, 0)); }
fn hash44(p: vec4f) -> vec4f { return _hash(p); }
