//! What a host program sees of an HLSL source: its entry points, its registers and its layouts.

use shaderscope::{Options, Output, Reflection, Stage, Target, compile};

fn compiled(source: &str, change: impl Fn(&mut Options)) -> Output {
    let mut options = Options::default();
    change(&mut options);
    compile(source, &options)
}

fn reflection(source: &str, change: impl Fn(&mut Options)) -> Reflection {
    let output = compiled(source, change);
    output
        .reflection
        .unwrap_or_else(|| panic!("{:?}", output.diagnostics))
}

#[test]
fn buffers_have_direct3ds_layouts() {
    let source = "
        struct Inner { float2 a; };
        cbuffer Tight { float a; float2 b; float2 c; float d[2]; float e; float2x3 m; float f; Inner g; float h; };
        struct Item { float a; float3 b; float2 c; };
        RWStructuredBuffer<Item> items;
        [numthreads(1, 1, 1)] void main() { items[0].a = e + m[1][2]; }";
    let found = reflection(source, |_| {});
    let offsets = |binding: usize| -> Vec<u32> {
        found.bindings[binding]
            .members
            .iter()
            .flatten()
            .map(|member| member.offset)
            .collect()
    };
    assert_eq!(offsets(0), [0, 4, 16, 32, 52, 64, 104, 112, 120]);
    assert_eq!(offsets(1), [0, 4, 16]);
    assert_eq!(found.bindings[1].array_stride, Some(24));
}

#[test]
fn registers_become_distinct_bindings_and_are_kept() {
    let source = "
        Texture2D picture : register(t0);
        SamplerState smooth : register(s0);
        cbuffer Frame : register(b0) { float2 at; };
        Buffer<float4> tints : register(t3, space1);
        float4 main() : SV_Target { return picture.Sample(smooth, at) * tints[0]; }";
    let bindings = reflection(source, |_| {}).bindings;
    let found: Vec<_> = bindings
        .iter()
        .map(|each| {
            (
                each.group,
                each.binding,
                each.register.as_deref().unwrap(),
                each.space.unwrap(),
            )
        })
        .collect();
    assert_eq!(
        found,
        [
            (0, 0, "t0", 0),
            (0, 1, "s0", 0),
            (0, 2, "b0", 0),
            (1, 3, "t3", 1)
        ]
    );
}

#[test]
fn an_entry_point_is_chosen_by_its_name_or_its_stage() {
    let source = "
        float4 place(float4 at : POSITION, out float2 uv : TexCoord) : SV_Position { uv = at.xy; return at; }
        float4 paint(float2 uv : TEXCOORD0) : SV_Target { return uv.xyxy; }";
    assert!(
        compiled(source, |_| {}).diagnostics[0]
            .message
            .contains("`place`, `paint`")
    );
    let vertex = reflection(source, |options| {
        (options.entry, options.target) = (Some("place".into()), Target::Vulkan)
    });
    let pixel = reflection(source, |options| options.stage = Some(Stage::Fragment));
    assert_eq!(vertex.entry_points[0].name, "place");
    assert_eq!(vertex.entry_points[0].outputs, pixel.entry_points[0].inputs);
}

#[test]
fn a_gather_takes_any_offset_for_webgpu() {
    let source = "Texture2D map; SamplerState nearest;
        float4 main(float2 uv : UV) : SV_Target { return map.GatherRed(nearest, uv, 20, int2(uv), -8, 7); }";
    let output = compiled(source, |_| {});
    assert_eq!(output.wgsl.unwrap().matches("textureGather(").count(), 4);
}

#[test]
fn bools_pass_between_the_lanes_of_a_wave_for_webgpu() {
    let source = "float4 main(float2 uv : UV) : SV_Target {
        return QuadAny(uv.x > 0) + WaveReadLaneAt(uv > 0, 1).y + WaveReadLaneFirst(uv.y > 0) + WaveActiveAllEqual(uv.x > 1);
    }";
    let output = compiled(source, |_| {});
    assert!(
        output.wgsl.is_some_and(|wgsl| wgsl.contains("quadSwapX(")),
        "{:?}",
        output.diagnostics
    );
}
