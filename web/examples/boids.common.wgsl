// The world runs from -1 to 1 each way, and wraps round.
struct Boid {
    position: vec2f,
    heading: vec2f,
}
