//! What each API does in its own way with pixels and texels: the row along which it takes a
//! derivative, how it knows depths, and what it finds outside a texture or a buffer.

use crate::meaning::{checked_port, is_green};
use crate::{path, port, read, source, try_port, whole};
use shaderscope::Stage;
use shaderscope::internal::PortLanguage::{Glsl, Hlsl, Msl, Sksl, Wgsl};

#[test]
fn a_derivative_is_taken_along_the_row_that_gl_takes() {
    // The slope of x·y in x is y, and a coarse derivative has that of the quad's first pixel.
    let body = "
        vec2 first = floor(pixel / 2.0) * 2.0 + 0.5;
        float area = pixel.x * pixel.y;
        vec4 found = vec4(DY(area), DX(area), WIDTH(vec2(area, -area)));
        bool ok = found == vec4(first, vec2(first.x + first.y));
        color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);";
    for kind in ["", "Coarse"] {
        let text = format!(
            "#version 450
            #define DX dFdx{kind}
            #define DY dFdy{kind}
            #define WIDTH fwidth{kind}
            out vec4 color;
            void main() {{ vec2 pixel = gl_FragCoord.xy; {body} }}"
        );
        let shader = source("a.frag", &text);
        is_green(&shader).unwrap();
        for to in [Wgsl, Hlsl] {
            checked_port(&shader, to).unwrap();
        }
    }
}

#[test]
fn a_linear_value_keeps_the_plain_derivative() {
    let has_helper = |statements: &str| {
        let text = format!(
            "float width(vec2 p) {{ return fwidth(p.x); }}
            void bend(inout vec2 p) {{ p = sin(p); }}
            void mainImage(out vec4 color, vec2 pixel) {{
                vec2 uv = (2.0 * pixel - iResolution.xy) / iResolution.y;
                {statements}
                color = vec4(width(uv));
            }}"
        );
        let ported = port(&source("a.glsl", &text), None, Wgsl);
        ported.text.contains("fwidthAsInGl(p.x)")
    };
    assert!(!has_helper("uv.x += sin(iTime); uv *= mat2(1, 2, 3, 4);"));
    for curved in ["uv *= uv;", "uv = 1.0 / uv;", "uv = abs(uv);", "bend(uv);"] {
        assert!(has_helper(curved), "{curved}");
    }
}

/// Our interpreter gives zero outside any texture, so this reads the guard itself.
#[test]
fn a_texel_outside_its_texture_is_zero() {
    let text = "void mainImage(out vec4 color, vec2 pixel) {
        color = texelFetchOffset(iChannel0, ivec2(pixel), 0, ivec2(1, 2));
    }";
    let guards = [
        (Wgsl, "all(vec2u(at) < textureDimensions(t))"),
        (Msl, "all(uint2(at) < uint2(t.get_width(), t.get_height()))"),
        (Sksl, "lessThan(float2(at), iChannelResolution[0].xy)"),
    ];
    for (to, guard) in guards {
        let ported = port(&source("a.glsl", text), None, to).text;
        assert!(ported.contains(guard), "{ported}");
        assert!(ported.contains("(1, 2))"), "{ported}");
    }
    for to in [Glsl, Hlsl] {
        let ported = port(&source("a.glsl", text), None, to).text;
        assert!(!ported.contains("texelOrZero"), "{ported}");
    }
}

#[test]
fn each_kind_of_texture_gets_a_guard() {
    let shader = read(&path("tests/ports/stages/texels.hlsl"));
    let ported = port(&shader, None, Wgsl).text;
    let count = |text: &str| ported.matches(text).count();
    assert_eq!(count("textureLoad("), count("let isInside"), "{ported}");
    assert_eq!(
        count("lod: i32"),
        count("< textureNumLevels(t)"),
        "{ported}"
    );
    assert!(
        ported.contains("vec3u(vec2u(at), u32(layer)) <"),
        "{ported}"
    );
}

#[test]
fn a_texture_that_is_compared_with_holds_depths() {
    let hlsl = "Texture2D shadows, colors; SamplerComparisonState nearer;
        float lit(Texture2D map, float2 uv) { return map.SampleCmpLevelZero(nearer, uv, 0.5); }
        float4 main(float2 uv : UV) : SV_Target { return lit(shadows, uv) * colors[uv]; }";
    let glsl = "#version 450
        layout(binding = 0) uniform texture2D shadows;
        layout(binding = 1) uniform samplerShadow nearer;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(texture(sampler2DShadow(shadows, nearer), vec3(0.5))); }";
    for shader in [source("a.hlsl", hlsl), source("a.frag", glsl)] {
        for (to, declared) in [
            (Wgsl, "shadows: texture_depth_2d"),
            (Glsl, "sampler2DShadow shadows"),
            (Msl, "depth2d<float> shadows"),
            (Hlsl, "shadows"),
        ] {
            let ported = port(&shader, None, to).text;
            assert!(ported.contains(declared), "{ported}");
        }
    }
    let ported = port(&source("a.hlsl", hlsl), None, Wgsl).text;
    assert!(ported.contains("colors: texture_2d<f32>"), "{ported}");
    assert!(
        ported.contains("return textureSampleCompareLevel(map, nearer, uv, 0.5);"),
        "{ported}"
    );
}

#[test]
fn the_end_of_a_buffer_gets_one_warning() {
    let text = "RWStructuredBuffer<float> items;
        [numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { items[i] = items[i + 1]; }";
    for (to, expected) in [(Wgsl, 1), (Glsl, 1), (Msl, 1), (Hlsl, 0)] {
        let (_, said) = try_port(&source("a.hlsl", text), Some(Stage::Compute), &whole(to));
        let warnings = said
            .iter()
            .filter(|each| each.message.contains("past the end"));
        assert_eq!(warnings.count(), expected, "{to:?}");
    }
}
