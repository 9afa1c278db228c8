// Simplex noise from about -1 to 1. The shader defines `noise_simplex_3d_hash` as a hash from 0 to 1.

fn noise_simplex_3d(p: vec3f) -> f32 {
    let skewed = p + (p.x + p.y + p.z) / 3.0;
    let cell = floor(skewed);
    let inside = skewed - cell;
    // The way to the far corner goes along one axis at a time, the one with the greatest coordinate first.
    let beats_next = vec3f(vec3(inside.x >= inside.y, inside.y >= inside.z, inside.z > inside.x));
    let wins = beats_next + 1.0 - beats_next.zxy;
    var sum = 0.0;
    for (var steps = 0.0; steps < 4.0; steps += 1.0) {
        let corner = cell + vec3f(wins + steps >= vec3f(3.0));
        let offset = p - corner + (corner.x + corner.y + corner.z) / 6.0;
        let fade = max(0.6 - dot(offset, offset), 0.0);
        sum += fade * fade * fade * fade * dot(offset, noise_simplex_3d_hash(corner) - 0.5);
    }
    return 52.0 * sum;
}
