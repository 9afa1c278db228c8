struct Ray { vec3 origin; vec3 direction; };
const int COUNT = 3;
void set(out float x) { x = twice(1.0); } //~ error: used before it is declared
float twice(float x) { return twice(x) * 2.0; } //~ error: `twice` is recursive
float sin(float x) { return x; } //~ error: built-in function
void mainImage(out vec4 color, vec2 p) {
    float half = 0.5; //~ error: reserved word
    float table[COUNT];
    table[3] = 1.0; //~ error: past the end of `float[3]`
    float more[int(p.x)]; //~ error: must be a constant expression
    color = vec4(p, p, 1.0); //~ error: already full
    color = vec4(p); //~ error: needs 4 components, but is given 2
    color.xx = p; //~ error: names a component twice
    color.x = p.z; //~ error: has no component `z`
    color.xy = p.xg; //~ error: mixes letters
    color.x = p.x % 2.0; //~ error: cannot apply `%`
    iTime = 0.0; //~ error: it is a uniform
    set(1.0); //~ error: it is a value
    if (p.x) discard; //~ error: must be a `bool`
    Ray ray = Ray(vec3(0)); //~ error: needs 2 values
    color.xyz = ray.orgin; //~ error: no member `orgin`
    color.xyz = mat2(1) * color.xyz; //~ error: cannot multiply `mat2` by `vec3`
    color = missing * 2 + missing.x; //~ error: no variable named `missing`
    color = textureOffset(iChannel0, p, ivec2(8)); //~ error: from -8 to 7
    switch (COUNT) { case 1: case 1: break; } //~ error: comes twice
    continue; //~ error: must be in a loop
}
