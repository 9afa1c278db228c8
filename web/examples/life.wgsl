// Conway's Game of Life. Run settings fills `cells` at random, and swaps the two buffers between frames.

const GRID = vec2u(128, 72);

@group(0) @binding(0) var<storage, read> cells: array<u32>;
@group(0) @binding(1) var<storage, read_write> next_cells: array<u32>;
@group(0) @binding(2) var<uniform> resolution: vec2f;

fn index_of(cell: vec2u) -> u32 {
    return (cell.y % GRID.y) * GRID.x + cell.x % GRID.x;
}

@compute @workgroup_size(8, 8)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    var alive = 0u;
    for (var i = 0u; i < 9u; i++) {
        alive += cells[index_of(id.xy + GRID + vec2u(i % 3u, i / 3u) - 1u)];
    }
    // The count includes the cell itself.
    let here = index_of(id.xy);
    next_cells[here] = u32(alive == 3u || (alive == 4u && cells[here] == 1u));
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    // By whether the cell was alive, and whether it will be: empty, dying, newborn or living on.
    let colors = array(vec3f(0.04, 0.06, 0.1), vec3f(0.15, 0.2, 0.4), vec3f(1.0, 0.8, 0.4), vec3f(0.4, 0.9, 0.7));
    let here = index_of(vec2u(position.xy * f32(GRID.y) / resolution.y));
    return vec4f(colors[cells[here] + 2u * next_cells[here]], 1.0);
}
