// Simplex noise from about -1 to 1. The shader defines `noise_simplex_2d_hash` as a hash from 0 to 1.

fn _simplex_2d_corner(p: vec2f, corner: vec2f) -> f32 {
    let offset = p - corner + (corner.x + corner.y) * (3.0 - sqrt(3.0)) / 6.0;
    let fade = max(0.5 - dot(offset, offset), 0.0);
    return fade * fade * fade * fade * dot(offset, 2.0 * noise_simplex_2d_hash(corner) - 1.0);
}

fn noise_simplex_2d(p: vec2f) -> f32 {
    let skewed = p + (p.x + p.y) * (sqrt(3.0) - 1.0) / 2.0;
    let cell = floor(skewed);
    let inside = skewed - cell;
    let middle = select(vec2f(0, 1), vec2f(1, 0), inside.x > inside.y);
    return 70.0 * (_simplex_2d_corner(p, cell) + _simplex_2d_corner(p, cell + middle) + _simplex_2d_corner(p, cell + 1.0));
}
