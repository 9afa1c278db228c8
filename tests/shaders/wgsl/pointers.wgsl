// A pointer's indices are computed once, where its address is taken.
struct Shelf { counts: array<i32, 3>, turn: mat2x2f }
var<private> store: array<Shelf, 2>;
var<private> calls: i32;

fn next() -> i32 { calls++; return calls; }
fn bump(count: ptr<private, i32>) { *count += 10; }
fn bump_each(shelf: ptr<private, Shelf>) { for (var i = 0; i < 3; i++) { bump(&shelf.counts[i]); } }
fn swap(a: ptr<function, vec2f>, b: ptr<function, vec2f>) { let old = *a; *a = *b; *b = old; }
fn sum(a: ptr<function, i32>, b: ptr<function, i32>) -> i32 { return *a + *b; }

@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
  var which = i32(p.x > 0);
  let shelf = &store[which];
  which = 0;
  bump_each(shelf);
  bump(&store[next()].counts[next()]);
  var own = Shelf(array(1, 2, 3), mat2x2f(1, 2, 3, 4));
  var column = vec2f(9, 8);
  swap(&own.turn[which + 1], &column);
  // The left side is read before the right side runs.
  calls += next();
  let ok = store[1].counts[2] == 20 && store[1].counts[0] == 10 && store[0].counts[0] == 0 && calls == 5
    && own.turn[1].x == 9 && column.y == 4 && sum(&own.counts[0], &own.counts[2]) == 4;
  return select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), ok);
}
