// Each mistake gets one message, and what it would have declared gets none.
float scale = 2.0; //~ a type comes after the name
const broken = (1 + ; //~ expected an expression
fn half_done(x: ) -> f32 { return x; } //~ expected a type

fn dotted(v: vec2f) { let a = v. } //~ expected a member's name

#define STEPS 4 //~ WGSL has no preprocessor
@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec2f { return uv; }

fn shade(x: f32) -> f32 {
  let a = x > 0 ? 1 : 2; //~ WGSL has no `?:`
  vec3 b = vec3f(a); //~ a type comes after the name
  let c = a + b.x + broken + half_done(x) //~ expected `;` after this
  let d = lerp(0, 1, c); //~ `lerp` is not declared
  if x > 0 return d; //~ expected `{`
  for (var i = 0; i < ; i++) { _ = i; } //~ expected an expression
  let e = mod(d, 1.0); //~ `mod` is a reserved word
  return e − 1; //~ Unicode minus sign
}

fn unclosed() { //~ never closed
  let f = 1;

fn after() -> i32 {
  return undeclared; //~ `undeclared` is not declared
}
