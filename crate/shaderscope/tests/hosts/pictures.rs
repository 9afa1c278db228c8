//! What hosted shaders draw on the CPU.

use crate::request;
use shaderscope::internal::{Compilation, Goal, Host, Scene};

/// A picture of 4×2 pixels at 1.25 seconds, from its top row.
fn pixels(text: &str) -> Vec<[u8; 4]> {
    let compilation = Compilation::new(request(text), Goal::Optimized, Host::default());
    assert!(!compilation.failed(), "{:?}", compilation.diagnostics());
    let scene = Scene {
        size: [4, 2],
        time: 1.25,
        ..Scene::default()
    };
    compilation.render(&scene, 1, |_| {}).unwrap().pixels
}

#[test]
fn the_top_left_pixel_is_where_each_host_has_it() {
    let isf = r#"/*{ "INPUTS": [{ "NAME": "blue", "TYPE": "float", "DEFAULT": 0.2 }] }*/
        void main() { float unset; gl_FragColor = vec4(isf_FragNormCoord, blue + unset, TIME - 1); }"#;
    assert_eq!(pixels(isf)[0], [32, 191, 51, 64]);
    let transition = "uniform vec2 a /* = vec2(0.2, 1) */, b; // = vec2(0.4); // both
        vec4 transition(vec2 p) { return vec4(p, (a.x + b.y) / ratio * 2.0, progress); }";
    assert_eq!(pixels(transition)[0], [32, 191, 153, 64]);
    let flutter = "#include <flutter/runtime_effect.glsl>
        uniform vec2 uSize; out vec4 color;
        void main() { color = vec4(FlutterFragCoord() / uSize, 0, 1); }";
    assert_eq!(pixels(flutter)[0], [32, 64, 0, 255]);
    assert_eq!(pixels("o.xy += FC.xy / r;")[0], [32, 191, 0, 0]);
    let filter = "precision highp float; varying vec2 vTexCoord; uniform sampler2D tex0;
        void main() { gl_FragColor = vec4(vTexCoord, 0, 1); }";
    assert_eq!(pixels(filter)[0], [32, 64, 0, 255]);
}

#[test]
fn threes_exposure_starts_at_one() {
    let text = "#include <tonemapping_pars_fragment>
        void main() { gl_FragColor = vec4(LinearToneMapping(vec3(0.2)), 1); }";
    assert_eq!(pixels(text)[0], [51, 51, 51, 255]);
}

#[test]
fn twigls_helpers_turn_and_tint_as_its_own_do() {
    let turned = "o = vec4(rotate2D(PI / 2.) * vec2(1, 0), (rotate3D(PI2 / 3., vec3(2)) * vec3(0, 1, 0)).zx) + 0. * FC;";
    assert_eq!(pixels(turned)[0], [0, 255, 255, 0]);
    assert_eq!(
        pixels("o.rgb = hsv(1. / 3., .8, 1.) + 0. * FC.x;")[0],
        [51, 255, 51, 0]
    );
}

/// The values are those of the `glsl-noise` package, which has the code that twigl has.
#[test]
fn twigls_noise_has_the_values_of_its_own() {
    let text = "vec4 p = vec4(FC.xy * .37 - 9., FC.x * .13 - FC.y * .21, FC.y * .3 + 1.7);
        o = .5 + .5 * vec4(snoise2D(p.xy), snoise3D(p.xyz), snoise4D(p), -1);";
    assert_eq!(
        pixels(text)[4..],
        [
            [206, 115, 225, 0],
            [26, 143, 140, 0],
            [39, 137, 156, 0],
            [222, 46, 122, 0]
        ]
    );
}
