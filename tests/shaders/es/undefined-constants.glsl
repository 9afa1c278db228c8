// WebGL folds a call that GLSL leaves undefined to zero, lane by lane.
const vec3 nowhere = normalize(vec3(0));
void mainImage(out vec4 color, vec2 pixel) {
    bool ok = nowhere == vec3(0) && sqrt(vec2(-4, 4)) == vec2(0, 2) && log(0.) == 0. && asin(2.) == 0.;
    ok = ok && pow(-2., 2.) == 0. && smoothstep(1., 0., .3) == 0. && clamp(.5, .7, .3) == 0.;
    color = vec4(!ok, ok, 0, 1);
}
