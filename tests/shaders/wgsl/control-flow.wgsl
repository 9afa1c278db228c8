// `continuing` runs after a `continue` too, and no case falls through.
@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
  var total = i32(p.x < 0);
  var turn = 0;
  loop {
    let step = turn % 2 + 1;
    var fresh: i32;
    fresh += 1;
    if turn == 1 { continue; }
    switch turn {
      case 0, default: { total += fresh; }
      case 3 { total += 100; if total > 0 { break; } total += 1000; }
      case 4 { continue; }
    }
    continuing {
      turn += step;
      break if turn > 5;
    }
  }
  return select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), total == 102 && turn == 7 && later == 3);
}

const later = sooner + 1;
const sooner = 2;
