varying vec3 facing;
varying vec2 place;

void main() {
    gl_FragColor = vec4(place, 0.5 + 0.5 * facing.y, 1.0);
}
