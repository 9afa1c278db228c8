float first(float x) {
    float y = x * ; //~ error: expected an expression, found `;`
    float z = y + 1.0 //~ error: expected `;`
    return z + y;
}
struct Light { vec3 color; } //~ error: expected `;`
float second(float x {  //~ error: expected `)`
    return x;
}
void mainImage(out vec4 color, vec2 p) {
    for (int i = 0; i < ; i++) { color += 1.0; } //~ error: expected an expression
    color = vec4(first(p.x) + second(p.y));
    color = 1; //~ error: expected `vec4`, found `int`
}
