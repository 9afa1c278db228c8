//! A port finds each member of a buffer at the same bytes as its source does. The expected offsets
//! are worked out by hand, from each source's rules.

use crate::{compile, path, port, read, source, try_port, whole};
use shaderscope::Stage;
use shaderscope::internal::PortLanguage::{Glsl, Hlsl, Msl, Wgsl};
use shaderscope::internal::interp::{self, Memory, Program, Settings};
use shaderscope::internal::{Goal, Source};

/// Each of these kernels, ported to each language that we read.
fn ports_of(name: &str) -> [Source; 3] {
    let given = read(&path(&format!("tests/ports/stages/{name}")));
    [Glsl, Wgsl, Hlsl].map(|to| port(&given, Some(Stage::Compute), to))
}

/// `expected` has the end of a member's name, its offset, and the stride of an array round it.
#[track_caller]
fn assert_places(shader: &Source, expected: &[(&str, u32, Option<u32>)]) {
    let compilation = compile(shader, Some(Stage::Compute), Goal::Legalized);
    let bindings = &compilation.reflection().unwrap().bindings;
    for &(name, offset, stride) in expected {
        let mut members = bindings
            .iter()
            .flat_map(|each| each.members.iter().flatten());
        let member = members.find(|each| each.name.contains(name));
        let member = member.unwrap_or_else(|| panic!("no {name} in {}", shader.text));
        assert_eq!(member.offset, offset, "{name} in {}", shader.text);
        assert!(
            stride.is_none() || member.stride == stride,
            "{name} in {}",
            shader.text
        );
    }
}

#[test]
fn the_gaps_of_wgsl_are_padded() {
    for shader in ports_of("loose.wgsl") {
        let places = [
            ("gravity", 16, None),
            ("damping", 28, None),
            ("limit", 64, None),
            ("position", 16, Some(48)),
            ("spin", 32, Some(48)),
            ("points", 0, Some(16)),
        ];
        assert_places(&shader, &places);
    }
}

#[test]
fn the_tight_vectors_of_hlsl_stay_tight() {
    for shader in ports_of("tight.hlsl") {
        let places = [
            ("life", 24, Some(32)),
            ("late", 32, None),
            ("early", 4, None),
        ];
        assert_places(&shader, &places);

        let compilation = compile(&shader, Some(Stage::Compute), Goal::Optimized);
        let module = compilation.module().unwrap();
        let program = Program::new(module, &module.entry_points[0], Settings::default()).unwrap();
        let mut memory = Memory::new(&program);
        let mut slots = program.slots.iter();
        let particles = slots.find(|slot| slot.name.contains("particles")).unwrap();
        let bits = |numbers: [f32; 8]| numbers.map(|number| number.to_bits().into());
        memory.write(particles, &bits([1., 2., 3., 10., 20., 30., 7., 8.]));
        interp::dispatch(&program, &mut memory, [1, 1, 1], &mut ()).unwrap();
        let expected = bits([11., 22., 33., 10., 5., 30., 7., 8.]);
        assert_eq!(memory.read(particles), expected, "{}", shader.text);
    }
}

#[test]
fn metal_packs_a_vector_of_three_that_shares_its_row() {
    let given = read(&path("tests/ports/stages/loose.wgsl"));
    let text = port(&given, None, Msl).text;
    assert!(
        text.contains("packed_float3 gravity;\n    float damping;"),
        "{text}"
    );
    assert!(text.contains("    float3 position;"), "{text}");
}

#[test]
fn a_uniform_that_must_move_says_so_in_the_port() {
    let hlsl = "cbuffer Settings { float time; float2 size; };
        float4 main() : SV_Target { return size.xyxy * time; }";
    let (ported, warnings) = try_port(&source("a.hlsl", hlsl), None, &whole(Wgsl));
    let text = ported.unwrap().text;
    let lines = "// Its offset is 8 bytes here, and 4 in the source.\n    size: vec2f,";
    assert!(text.contains(lines), "{text}");
    assert!(
        warnings
            .iter()
            .any(|each| each.message.contains("offset of `size`"))
    );
}

#[test]
fn short_columns_keep_their_rows_of_16_bytes() {
    let glsl = "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) uniform Turns { mat2 turn; layout(row_major) mat2x3 lift; float scale; };
        layout(binding = 1) buffer Result { vec3 result; };
        void main() { result = scale * (lift * (turn * result.xy)); }";
    let wgsl = port(&source("a.comp", glsl), None, Wgsl);
    assert_places(&wgsl, &[("lift", 32, None), ("scale", 80, None)]);
    for part in ["turn: mat2x4f,", "lift: mat3x4f,"] {
        assert!(wgsl.text.contains(part), "{}", wgsl.text);
    }
}
