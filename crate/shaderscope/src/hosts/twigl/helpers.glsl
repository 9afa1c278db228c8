#define FC gl_FragCoord
const float PI = 3.141592653589793;
const float PI2 = 2.0 * PI;

vec3 hsv(float hue, float saturation, float value) {
    vec3 ramps = abs(6.0 * fract(hue + vec3(3.0, 2.0, 1.0) / 3.0) - 3.0) - 1.0;
    return value * mix(vec3(1.0), clamp(ramps, 0.0, 1.0), saturation);
}

mat2 rotate2D(float angle) {
    vec2 turned = vec2(cos(angle), sin(angle));
    return mat2(turned, -turned.y, turned.x);
}

// Rodrigues' formula.
mat3 rotate3D(float angle, vec3 axis) {
    vec3 unit = normalize(axis);
    mat3 along = mat3(unit * unit.x, unit * unit.y, unit * unit.z);
    mat3 across = mat3(0.0, unit.z, -unit.y, -unit.z, 0.0, unit.x, unit.y, -unit.x, 0.0);
    return mat3(cos(angle)) + (1.0 - cos(angle)) * along + sin(angle) * across;
}

float fsnoise(vec2 place) { return fract(43758.5453 * sin(dot(place, vec2(12.9898, 78.233)))); }
float fsnoiseDigits(vec2 place) { return fract(437.585453 * sin(dot(place, vec2(0.129898, 0.78233)))); }

// Simplex noise with the hash and the gradients that McEwan, Sheets, Gustavson and Richardson chose, so that a
// shader gets the numbers that its author saw. Each corner of the simplex round a place adds a fading slope.
float simplexWrap(float whole) { return whole - 289.0 * floor(whole * (1.0 / 289.0)); }
float simplexHash(float whole) { return simplexWrap(whole * (34.0 * whole + 1.0)); }

float simplexSlope(vec4 gradient, vec4 offset, float reach) {
    float nearness = max(reach - dot(offset, offset), 0.0);
    float toUnitLength = 1.79284291400159 - 0.85373472095314 * dot(gradient, gradient);
    return nearness * nearness * nearness * nearness * toUnitLength * dot(gradient, offset);
}

float snoise2D(vec2 place) {
    const float UNSKEW = 0.211324865405187;
    vec2 cell = floor(place + dot(place, vec2(0.366025403784439)));
    vec2 inside = place - cell + dot(cell, vec2(UNSKEW));
    // The walk from corner to corner takes the axes from the highest rank down.
    vec2 rank = inside.x > inside.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    float sum = 0.0;
    for (float steps = 0.0; steps < 3.0; steps++) {
        vec2 corner = step(1.5 - steps, rank);
        float hash = simplexHash(simplexWrap(cell.y) + corner.y);
        hash = simplexHash(hash + simplexWrap(cell.x) + corner.x);
        float along = 2.0 * fract(hash * 0.024390243902439) - 1.0;
        vec4 gradient = vec4(along - floor(along + 0.5), abs(along) - 0.5, 0.0, 0.0);
        sum += simplexSlope(gradient, vec4(inside - corner + steps * UNSKEW, 0.0, 0.0), 0.5);
    }
    return 130.0 * sum;
}

float snoise3D(vec3 place) {
    const float SEVENTH = 0.142857142857;
    vec3 cell = floor(place + dot(place, vec3(1.0 / 3.0)));
    vec3 inside = place - cell + dot(cell, vec3(1.0 / 6.0));
    vec3 beatsNext = step(inside.yzx, inside);
    vec3 rank = beatsNext + 1.0 - beatsNext.zxy;
    float sum = 0.0;
    for (float steps = 0.0; steps < 4.0; steps++) {
        vec3 corner = step(2.5 - steps, rank);
        float hash = 0.0;
        for (int axis = 2; axis >= 0; axis--) hash = simplexHash(hash + simplexWrap(cell[axis]) + corner[axis]);
        // A point of a grid of 7 by 7, folded onto an octahedron.
        float point = hash - 49.0 * floor(hash * SEVENTH * SEVENTH);
        float row = floor(point * SEVENTH);
        vec2 square = vec2(row, floor(point - 7.0 * row)) * (2.0 * SEVENTH) + (0.5 * SEVENTH - 1.0);
        float height = 1.0 - abs(square.x) - abs(square.y);
        if (height <= 0.0) square -= 2.0 * floor(square) + 1.0;
        sum += simplexSlope(vec4(square, height, 0.0), vec4(inside - corner + steps / 6.0, 0.0), 0.6);
    }
    return 42.0 * sum;
}

float snoise4D(vec4 place) {
    const float UNSKEW = 0.138196601125011;
    vec4 cell = floor(place + dot(place, vec4(0.309016994374947451)));
    vec4 inside = place - cell + dot(cell, vec4(UNSKEW));
    vec3 xBeats = step(inside.yzw, inside.xxx);
    vec3 othersBeat = step(inside.zww, inside.yyz);
    vec4 rank = vec4(xBeats.x + xBeats.y + xBeats.z, 1.0 - xBeats);
    rank.yzw += vec3(othersBeat.x + othersBeat.y, 1.0 - othersBeat.x + othersBeat.z, 2.0 - othersBeat.y - othersBeat.z);
    float sum = 0.0;
    for (float steps = 0.0; steps < 5.0; steps++) {
        vec4 corner = step(3.5 - steps, rank);
        float hash = 0.0;
        for (int axis = 3; axis >= 0; axis--) hash = simplexHash(hash + simplexWrap(cell[axis]) + corner[axis]);
        // A point of a grid of 7 by 7 by 6, folded onto the octahedron's kin in four dimensions.
        vec3 cube = floor(7.0 * fract(hash * (1.0 / vec3(294.0, 49.0, 7.0)))) * (1.0 / 7.0) - 1.0;
        float height = 1.5 - dot(abs(cube), vec3(1.0));
        if (height < 0.0) cube += 1.0 - 2.0 * step(0.0, cube);
        sum += simplexSlope(vec4(cube, height), inside - corner + steps * UNSKEW, 0.6);
    }
    return 49.0 * sum;
}
