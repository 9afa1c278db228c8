fn missing(x: f32) -> f32 {
  if x > 0 { return x; }
} //~ can reach its end without returning

fn jumps(x: i32) {
  break; //~ must be in a loop or a `switch`
  loop {} //~ no way out
  loop {
    if x > 0 { continue; } //~ skips the declaration of `step`
    let step = 1;
    continuing { break if step > x; }
  }
  loop { continuing { break; } } //~ cannot hold a plain `break`
  switch x { case 1, 1 {} default {} } //~ given twice
  switch x { case 1 {} } //~ needs a `default`
}

fn values(x: f32, i: i32) {
  let fixed = 1;
  fixed = 2; //~ `fixed` cannot be changed
  var at = vec3f();
  at.xy = vec2f(); //~ several lanes at once
  _ = &at.x; //~ a lane of a vector has no address
  _ = x * i; //~ cannot multiply `f32` by `i32`
  _ = i & 1 == 0; //~ needs parentheses
  at.x++; //~ needs `i32` or `u32`
  sin(x); //~ must be used
  _ = max(at, 1.0); //~ `max` does not take `(vec3f, abstract-float)`
  _ = vec3f(1, 2); //~ takes 3 numbers
  _ = at.xq; //~ has no member `xq`
}

var<private> total: i32;
fn add(to: ptr<private, i32>) { *to += total; }
fn both(a: ptr<function, i32>, b: ptr<function, i32>) { *a = *b; }
fn aliases() {
  add(&total); //~ also uses it by name
  var pair: array<i32, 2>;
  both(&pair[0], &pair[1]); //~ two pointers into `pair`
  aliases(); //~ would call itself
}
