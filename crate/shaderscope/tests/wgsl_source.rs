//! WGSL that is made from WGSL has the interface of its source.

use shaderscope::{BindingKind, Language, OptLevel, Options, Output, Target, compile};

fn compiled(source: &str, opt: OptLevel, target: Target) -> Output {
    let mut options = Options::default();
    (options.lang, options.opt, options.target) = (Some(Language::Wgsl), opt, target);
    let output = compile(source, &options);
    assert!(output.spirv.is_some(), "{:?}", output.diagnostics);
    output
}

fn assert_kept(source: &str, lines: &[&str]) {
    for opt in [OptLevel::O0, OptLevel::O2] {
        let wgsl = compiled(source, opt, Target::WebGpu).wgsl.unwrap();
        for line in lines {
            assert!(wgsl.contains(line), "no `{line}` in {wgsl}");
        }
    }
}

const KERNEL: &str = "
    override side: u32;
    @id(0) override gain2 = 1.5;
    override rows = side * 2;
    override unused__one = true;
    var<workgroup> tile: array<f32, rows + 1>;
    @group(0) @binding(0) var<storage, read_write> out1: array<f32>;
    @compute @workgroup_size(side, 2) fn step2(@builtin(local_invocation_index) side_1: u32) {
      let rows = gain2 * f32(side_1);
      tile[side_1] = rows;
      workgroupBarrier();
      out1[side_1] = tile[7] + rows * rows;
    }";

#[test]
fn overrides_and_what_they_size_come_out_as_they_went_in() {
    assert_kept(
        KERNEL,
        &[
            "\noverride rows: u32 = (side * 2u);",
            "override side: u32;",
            "@id(0) override gain2: f32 = 1.5f;",
            "\noverride unused__one: bool = true;",
            "var<workgroup> tile: array<f32, (rows + 1u)>;",
            "@workgroup_size(side, 2u, 1u)\nfn step2(",
            "var<storage, read_write> out1: ",
        ],
    );
}

#[test]
fn reflection_says_how_to_set_each_override() {
    let described = |target| {
        let overrides = compiled(KERNEL, OptLevel::O2, target)
            .reflection
            .unwrap()
            .overrides
            .unwrap();
        overrides
            .into_iter()
            .map(|each| (each.name, each.id, each.default))
            .take(2)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        described(Target::WebGpu),
        [
            ("side".into(), None, None),
            ("gain2".into(), Some(0), Some(1.5))
        ]
    );
    assert_eq!(described(Target::Vulkan)[0].1, Some(1));
}

#[test]
fn an_entry_point_still_names_the_resources_that_it_has_no_use_for() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> data: array<u32>;
        @group(0) @binding(1) var shadows: sampler_comparison;
        @group(0) @binding(2) var both: texture_storage_2d<r32float, read_write>;
        @group(0) @binding(3) var screen: texture_storage_2d<bgra8unorm, write>;
        @compute @workgroup_size(1) fn main() {
          if false { data[0] = 1; }
          _ = shadows;
          textureStore(both, vec2(0), vec4f());
          textureStore(screen, vec2(0), vec4f());
        }";
    let kept = [
        "shadows: sampler_comparison;",
        "    _ = shadows;",
        "<r32float,read_write>",
        "<bgra8unorm,write>",
    ];
    assert_kept(source, &kept);
    let output = compiled(source, OptLevel::O2, Target::WebGpu);
    assert!(output.wgsl.unwrap().contains("    _ = &data;"));
    let bindings = output.reflection.unwrap().bindings;
    assert_eq!(bindings[1].kind, BindingKind::ComparisonSampler);
    assert_eq!(bindings[3].format.as_deref(), Some("bgra8"));
}

#[test]
fn an_external_texture_stays_one_through_calls() {
    let source = "
        @group(0) @binding(0) var video: texture_external;
        @group(0) @binding(1) var linear: sampler;
        fn look(frame: texture_external, at: vec2f) -> vec4f {
          return textureSampleBaseClampToEdge(frame, linear, at) + textureLoad(frame, textureDimensions(frame) / 2);
        }
        @fragment fn main(@location(0) at: vec2f) -> @location(0) vec4f { return look(video, at); }";
    assert_kept(
        source,
        &[
            "var video: texture_external;",
            "textureSampleBaseClampToEdge(",
        ],
    );
    let reflection = compiled(source, OptLevel::O2, Target::WebGpu)
        .reflection
        .unwrap();
    assert_eq!(reflection.bindings[0].kind, BindingKind::ExternalTexture);
}

#[test]
fn varyings_keep_their_interpolation() {
    let source = "
        struct Between { @builtin(position) @invariant at: vec4f, @location(3) @interpolate(flat, either) id: u32 }
        @vertex fn place() -> Between { return Between(); }
        @fragment fn shade(from_vertex: Between, @builtin(sample_index) sample: u32) {}";
    for opt in [OptLevel::O0, OptLevel::O2] {
        let wgsl = compiled(source, opt, Target::WebGpu).wgsl.unwrap();
        assert_eq!(
            wgsl.matches("@location(3) @interpolate(flat, either)")
                .count(),
            2,
            "{wgsl}"
        );
        assert!(
            wgsl.contains("@invariant") && wgsl.contains("@builtin(sample_index)"),
            "{wgsl}"
        );
    }
}

#[test]
fn a_compare_exchange_says_itself_whether_it_exchanged() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> count: atomic<i32>;
        @compute @workgroup_size(4) fn main() {
          var seen = 0;
          while !atomicCompareExchangeWeak(&count, seen, seen + 1).exchanged { seen = atomicLoad(&count); }
        }";
    assert_kept(source, &[".exchanged"]);
}

/// The offsets are worked out from the specification's tables of alignments and sizes.
#[test]
fn members_lie_where_wgsl_puts_them() {
    let source = "enable f16;
        struct Fog { @align(16) depth: f32 }
        struct Small { a: f16, @size(6) b: f16, c: vec3h }
        struct Scene { time: f32, fog: Fog, after: f32, small: Small, turn: mat3x2h, last: array<vec3f, 2> }
        @group(0) @binding(0) var<storage> scene: Scene;
        @fragment fn main() -> @location(0) f32 { return scene.last[1].x + f32(scene.small.c.z); }";
    let output = compiled(source, OptLevel::O2, Target::WebGpu);
    let offsets = |output: &Output| {
        let members = output.reflection.clone().unwrap().bindings[0]
            .members
            .clone()
            .unwrap();
        let own = members
            .into_iter()
            .filter(|member| !member.name.contains("padding"));
        own.map(|member| member.offset).collect::<Vec<_>>()
    };
    assert_eq!(offsets(&output), [0, 16, 32, 40, 42, 48, 56, 80]);
    let again = compiled(output.wgsl.as_ref().unwrap(), OptLevel::O0, Target::WebGpu);
    assert_eq!(offsets(&again), offsets(&output));
}

#[test]
fn padding_makes_no_struct_larger_than_it_was() {
    let source = "enable f16;
        struct Wide { @size(40) first: f32, second: f32 }
        @group(0) @binding(0) var<storage> wide: array<Wide>;
        @group(0) @binding(1) var<uniform> narrow: array<vec4h, 2>;
        @fragment fn main() -> @location(0) f32 { return wide[1].second + f32(narrow[1].x); }";
    let wgsl = compiled(source, OptLevel::O2, Target::WebGpu).wgsl.unwrap();
    let bindings = compiled(&wgsl, OptLevel::O0, Target::WebGpu)
        .reflection
        .unwrap()
        .bindings;
    let last = |index: usize| bindings[index].members.clone().unwrap().pop().unwrap();
    assert_eq!((last(0).offset, last(0).stride), (40, Some(44)));
    assert_eq!(last(1).stride, Some(8));
}

#[test]
fn a_name_that_hides_a_built_in_which_the_output_needs_is_refused() {
    let mut options = Options::default();
    options.lang = Some(Language::Wgsl);
    let source = "override select = 1.0; @fragment fn main(@location(0) x: f32) -> @location(0) f32 { return f32(x > select); }";
    let output = compile(source, &options);
    assert!(
        output.diagnostics[0]
            .message
            .contains("needs the built-in `select`")
    );
}
