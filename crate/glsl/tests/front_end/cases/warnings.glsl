float drift = iTime; //~ warning: not a constant expression
float side(float x) { //~ warning: can end without returning
    if (x > 0.0) return 1.0;
}
float forever(float x) {
    for (;;) { if (x++ > 9.0) return x; }
}
float pick(int i) {
    switch (i) { case 0: return 1.0; break; default: return 2.0; }
}
void mainImage(out vec4 color, vec2 p) {
    float spare = 1.0; //~ warning: `spare` is never used
    color = vec4(pow(-2.0, p.x)); //~ warning: `pow` of a negative number
    color *= smoothstep(1.0, 0.0, drift + side(p.x) + forever(p.y) + pick(1)); //~ warning: first edge
    return;
    color = vec4(0); //~ warning: never reached
}
