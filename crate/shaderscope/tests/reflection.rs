//! Checks reflection against the layout rules of the GLSL specification.

use serde_json::{Value, json};
use shaderscope::{Options, Target, compile};

fn reflect(source: &str, target: Target) -> Value {
    let mut options = Options::default();
    options.target = target;
    let output = compile(source, &options);
    serde_json::to_value(
        output
            .reflection
            .unwrap_or_else(|| panic!("{:?}", output.diagnostics)),
    )
    .unwrap()
}

#[test]
fn members_have_their_std140_offsets_on_both_targets() {
    let source = "#version 450
        struct Light { vec3 color; float power[2]; };
        layout(set = 1, binding = 2) uniform Scene { float time; mat2 spin; Light lights[2]; bool dim; } scene;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(scene.spin[0], scene.lights[1].power[1], scene.dim); }";
    for target in [Target::Vulkan, Target::WebGpu] {
        let mut expected = json!([{ "group": 1, "binding": 2, "kind": "uniform-buffer", "name": "scene", "size": 160, "members": [
            { "name": "time", "type": "float", "offset": 0 },
            { "name": "spin", "type": "mat2", "offset": 16, "matrixStride": 16 },
            { "name": "lights[0].color", "type": "vec3", "offset": 48 },
            { "name": "lights[0].power", "type": "float", "offset": 64, "count": 2, "stride": 16 },
            { "name": "lights[1].color", "type": "vec3", "offset": 96 },
            { "name": "lights[1].power", "type": "float", "offset": 112, "count": 2, "stride": 16 },
            { "name": "dim", "type": "bool", "offset": 144 },
        ]}]);
        if target == Target::WebGpu {
            expected[0]["slots"] = json!({ "glsl": 0, "hlsl": "b2", "msl": 0 });
        }
        assert_eq!(reflect(source, target)["bindings"], expected);
    }
}

#[test]
fn a_shadow_map_is_a_depth_texture_with_a_comparison_sampler() {
    let source = "#version 450
        layout(binding = 4) uniform sampler2DShadow shadows;
        layout(binding = 9) uniform sampler2D unused;
        layout(location = 1) in vec3 place;
        layout(location = 0) out vec4 color;
        float lit(sampler2DShadow map) { return texture(map, place); }
        void main() { color = vec4(lit(shadows)); }";
    let reflection = reflect(source, Target::WebGpu);
    let expected = json!([
        { "group": 0, "binding": 4, "kind": "texture", "name": "shadows", "dimension": "2d", "sampleType": "depth",
          "slots": { "glsl": 0, "hlsl": "t4", "msl": 0 } },
        { "group": 0, "binding": 5, "kind": "comparison-sampler", "name": "shadows", "slots": { "hlsl": "s5", "msl": 0 } },
    ]);
    assert_eq!(reflection["bindings"], expected);
    assert_eq!(
        reflection["entryPoints"][0]["inputs"],
        json!([{ "name": "place", "type": "vec3", "location": 1 }])
    );
}

#[test]
fn a_compute_shader_has_its_storage_and_its_workgroup() {
    let source = "#version 450
        layout(local_size_x = 8, local_size_y = 4) in;
        layout(binding = 0) readonly buffer Data { uint count; vec2 points[]; };
        layout(binding = 1, rgba8) uniform image2D picture;
        void main() { imageStore(picture, ivec2(points[count]), vec4(1)); }";
    let reflection = reflect(source, Target::WebGpu);
    assert_eq!(
        reflection["entryPoints"][0]["workgroupSize"],
        json!([8, 4, 1])
    );
    let [data, picture] = [0, 1].map(|index| &reflection["bindings"][index]);
    assert_eq!(
        (&data["kind"], &data["access"]),
        (&json!("storage-buffer"), &json!("read-only"))
    );
    assert_eq!(
        data["members"][1],
        json!({ "name": "points", "type": "vec2", "offset": 8, "count": 0, "stride": 8 })
    );
    assert_eq!(
        (&picture["format"], &picture["access"]),
        (&json!("rgba8"), &json!("write-only"))
    );
}

#[test]
fn an_array_that_the_host_sizes_has_its_offset_and_stride_however_deep_its_elements_are() {
    let source = "#version 450
        layout(binding = 0) buffer Chunks { uint count; uint bins[][8]; };
        layout(binding = 1) buffer Totals { uint totals[8]; };
        void main() { totals[1] = bins[count][1]; }";
    let reflection = reflect(source, Target::WebGpu);
    let chunks = &reflection["bindings"][0];
    assert_eq!([&chunks["arrayOffset"], &chunks["arrayStride"]], [4, 32]);
    assert!(reflection["bindings"][1].get("arrayStride").is_none());
    assert_eq!(reflection["entryPoints"][0]["bindings"], json!([0, 1]));
}

#[test]
fn the_size_of_a_block_counts_the_array_or_the_struct_at_its_end() {
    let source = "#version 450
        struct Light { vec4 color[2]; };
        layout(binding = 0) buffer Bins { uint red[8], green[8]; };
        layout(binding = 1) uniform Scene { float time; Light light; };
        void main() { green[1] = uint(light.color[1].x); }";
    let bindings = &reflect(source, Target::WebGpu)["bindings"];
    assert_eq!([&bindings[0]["size"], &bindings[1]["size"]], [64, 48]);
}

#[test]
fn an_entry_point_of_wgsl_has_each_resource_that_it_names_even_to_no_effect() {
    let source = "
        @group(0) @binding(0) var<uniform> idle: f32;
        @group(0) @binding(1) var<storage, read_write> result: f32;
        @compute @workgroup_size(1) fn first() { let unused = idle; result = 1; }
        @compute @workgroup_size(1) fn second() { result = 2; }";
    let entries = &reflect(source, Target::WebGpu)["entryPoints"];
    assert_eq!(entries[0]["bindings"], json!([0, 1]));
    assert_eq!(entries[1]["bindings"], json!([1]));
}
