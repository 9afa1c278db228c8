//! Between directions and the six faces of a cube map.

/// For each face, the axis and the sign that give its s, its t and its distance from the centre.
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

/// The face that a direction points at: that of its longest axis, in the order +x, -x, +y, -y, +z,
/// -z.
pub fn face_of(direction: [f32; 3]) -> usize {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x && z >= y {
        2
    } else {
        usize::from(y >= x)
    };
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// Where a direction meets the plane of a face, from 0 to 1 within the face.
pub fn project(face: usize, direction: [f32; 3]) -> [f32; 2] {
    let [s, t, distance] = FACES[face].map(|(axis, sign)| sign * direction[axis]);
    [s, t].map(|across| 0.5 * across / distance + 0.5)
}

/// The face and the texel that a texel just beyond the edge of `face` stands for, so that filtering
/// shows no seams.
pub fn across_edge(face: usize, texel: [i32; 2], size: u32) -> (usize, [i32; 2]) {
    let [s, t] = texel.map(|at| (2.0 * at as f32 + 1.0) / size as f32 - 1.0);
    let mut direction = [0.0; 3];
    for ((axis, sign), length) in FACES[face].into_iter().zip([s, t, 1.0]) {
        direction[axis] = sign * length;
    }
    let face = face_of(direction);
    (
        face,
        project(face, direction).map(|at| ((at * size as f32) as i32).clamp(0, size as i32 - 1)),
    )
}
