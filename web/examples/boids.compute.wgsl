// Each boid steers by its neighbours. Run settings swaps the two buffers between frames.

struct Rules {
    sight: f32,      // 0..0.5 = 0.16
    cohesion: f32,   // 0..2 = 0.5
    alignment: f32,  // 0..0.5 = 0.08
    separation: f32, // 0..0.2 = 0.05
    speed: f32,      // 0..0.02 = 0.005
}

@group(0) @binding(0) var<uniform> rules: Rules;
@group(0) @binding(1) var<storage, read> flock: array<Boid>;
@group(0) @binding(2) var<storage, read_write> moved: array<Boid>;

fn wrapped(p: vec2f) -> vec2f {
    return p - 2.0 * round(0.5 * p);
}

@compute @workgroup_size(64)
fn fly(@builtin(global_invocation_id) id: vec3u) {
    let count = arrayLength(&flock);
    if id.x >= count {
        return;
    }
    let boid = flock[id.x];
    var pull = vec2f();
    var push = vec2f();
    var neighbours = 0.0;
    for (var other = 0u; other < count; other++) {
        let towards = wrapped(flock[other].position - boid.position);
        let gap = length(towards);
        if gap > 0.0 && gap < rules.sight {
            pull += rules.cohesion * towards + rules.alignment * flock[other].heading;
            push += rules.separation * towards / gap * (1.0 - smoothstep(0.0, 0.07, gap));
            neighbours += 1.0;
        }
    }
    let heading = normalize(boid.heading + pull / max(neighbours, 1.0) - push);
    moved[id.x] = Boid(wrapped(boid.position + rules.speed * heading), heading);
}
