//! Runs the built command on files in a temporary folder.

use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

const SKY: &str = "// Sky\nvoid mainImage(out vec4 color, vec2 pixel) {\n  color = vec4(pixel / iResolution.xy, 0.0, 1.0);\n}\n";
const BROKEN: &str =
    "void mainImage(out vec4 color, vec2 pixel) {\n  /* é */ color = missing;\n}\n";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderscope"));
        command
            .args(line.split(' '))
            .current_dir(self.0.path())
            .env("NO_COLOR", "1");
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn stdout(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(
            output.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Standard error, after checking the exit status.
    fn fails(&self, line: &str, status: i32) -> String {
        let output = self.run(line);
        assert_eq!(output.status.code(), Some(status), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }
}

fn sky() -> Folder {
    Folder::with(&[
        ("sky.glsl", SKY.as_bytes()),
        ("broken.glsl", BROKEN.as_bytes()),
    ])
}

#[test]
fn each_output_is_in_its_own_language() {
    for (what, mark) in [
        ("wgsl", "@fragment"),
        ("ir", "entry Fragment"),
        ("spvasm", "OpEntryPoint Fragment"),
        ("glsl", "#version 300 es"),
        ("msl", "#include <metal_stdlib>"),
        ("hlsl", "SV_Target0"),
        ("reflection", "\"iResolution\""),
    ] {
        let text = sky().stdout(&format!("compile sky.glsl --emit {what}"));
        assert!(text.contains(mark), "{what}: {text}");
    }
}

#[test]
fn the_output_extension_picks_what_to_emit() {
    let folder = sky();
    folder.stdout("compile sky.glsl -o sky.SPV");
    assert_eq!(folder.read("sky.SPV")[..4], [0x03, 0x02, 0x23, 0x07]);
}

#[test]
fn standard_input_is_detected_by_its_text() {
    let folder = sky();
    let mut child = folder
        .command("compile -")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(SKY.as_bytes())
        .unwrap();
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        folder.stdout("compile sky.glsl").as_bytes()
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_same_wgsl() {
    let utf16 = |encode: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{SKY}")
            .encode_utf16()
            .flat_map(encode)
            .collect()
    };
    let expected = sky().stdout("compile sky.glsl");
    let variants: [Vec<u8>; 7] = [
        format!("\u{feff}{SKY}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        SKY.replace('\n', "\r\n").into(),
        SKY.replace('\n', "\r").into(),
        [SKY.as_bytes(), b"// caf\xe9"].concat(),
        format!("```glsl\n{SKY}```\n").into(),
    ];
    for bytes in variants {
        assert_eq!(
            Folder::with(&[("SKY.GLSL", &bytes)]).stdout("compile SKY.GLSL"),
            expected
        );
    }
}

#[test]
fn an_error_shows_its_line_and_column() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = Folder::with(&[("a.glsl", BROKEN.replace('\n', line_end).as_bytes())])
            .fails("check a.glsl", 1);
        assert!(
            text.contains("--> a.glsl:2:19") && text.contains("^^^^^^^"),
            "{text}"
        );
    }
}

#[test]
fn json_diagnostics_cover_every_file() {
    let output = sky().run("check --format json broken.glsl sky.glsl absent.glsl");
    assert_eq!(output.status.code(), Some(1));
    let listed: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        listed[0]["location"]["start"],
        json!({"line": 2, "column": 19, "offset": 63})
    );
    assert!(
        listed[1]["message"]
            .as_str()
            .unwrap()
            .contains("cannot read `absent.glsl`")
    );
}

#[test]
fn a_failed_compile_leaves_the_old_output() {
    let folder = sky();
    folder.stdout("compile sky.glsl -o out.wgsl");
    let good = folder.read("out.wgsl");
    folder.fails("compile broken.glsl -o out.wgsl", 1);
    assert!(
        folder
            .fails("compile sky.glsl -o no/out.wgsl", 1)
            .contains("cannot write `no/out.wgsl`")
    );
    assert_eq!(folder.read("out.wgsl"), good);
    assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = sky();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder
        .command("compile sky.glsl")
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    for line in [
        "compile",
        "compile sky.glsl -O3",
        "compile sky.glsl --passes nonesuch",
        "compile sky.glsl -O1 --passes inline",
        "compile sky.glsl --target vulkan --emit wgsl",
        "render sky.glsl --size 0x4 -o a.png",
    ] {
        sky().fails(line, 2);
    }
}

#[test]
fn check_needs_no_entry_point_and_compile_does() {
    let folder = Folder::with(&[(
        "library.frag",
        b"#version 450\nfloat twice(float x) { return 2.0 * x; }",
    )]);
    folder.stdout("check library.frag");
    assert!(folder.fails("compile library.frag", 1).contains("main"));
}

#[test]
fn includes_and_defines_reach_the_source() {
    let folder = Folder::with(&[
        (
            "src/a.glsl",
            b"#include \"tint.h\"\nvoid mainImage(out vec4 color, vec2 pixel) { color = TINT; }",
        ),
        (
            "lib/tint.h",
            b"#include \".\\red.h\"\n#define TINT vec4(RED, GREEN, 0, 1)",
        ),
        ("lib/red.h", b"#define RED 0.125"),
    ]);
    assert!(
        folder
            .stdout("compile src/a.glsl -I lib -D GREEN=0.75")
            .contains("vec4<f32>(0.125f, 0.75f, 0f, 1f)")
    );
    assert!(folder.fails("compile src/a.glsl", 1).contains("tint.h"));
}

#[test]
fn a_project_compiles_by_tab_and_its_buffers_are_not_flipped() {
    let code = "void mainImage(out vec4 color, vec2 pixel) { color = vec4(pixel.y * SCALE); }";
    let project = json!({"renderpass": [
        {"type": "image", "code": code},
        {"type": "buffer", "code": code, "outputs": [{"id": 257}]},
        {"type": "common", "code": "#define SCALE 0.25"},
    ]});
    let folder = Folder::with(&[("p.json", project.to_string().as_bytes())]);
    assert!(folder.stdout("compile p.json").contains(" - "));
    assert!(
        !folder
            .stdout("compile p.json --tab buffer-a")
            .contains(" - ")
    );
    assert!(
        folder
            .fails("compile p.json --tab Sound", 1)
            .contains("it has `Image`, `Buffer A`")
    );
}

#[test]
fn our_own_outputs_go_back_in() {
    let folder = sky();
    for file in ["again.spv", "again.spvasm", "again.wgsl", "again.ir"] {
        folder.stdout(&format!("compile sky.glsl -o {file}"));
        assert!(
            folder
                .stdout(&format!("compile {file} --emit reflection"))
                .contains("\"iResolution\""),
            "{file}"
        );
    }
}

#[test]
fn the_passes_and_the_version_are_listed() {
    assert!(
        sky()
            .stdout("passes")
            .lines()
            .any(|line| line.starts_with("inline "))
    );
    assert_eq!(
        sky().stdout("--version"),
        format!("shaderscope {}\n", env!("CARGO_PKG_VERSION"))
    );
}

impl Folder {
    /// The red, green and blue bytes that `render` draws, top row first.
    fn picture(&self, arguments: &str) -> Vec<u8> {
        self.stdout(&format!("render {arguments} -o picture.png"));
        let file = std::io::Cursor::new(std::fs::read(self.0.path().join("picture.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        bytes
    }
}

#[test]
fn render_draws_upright_with_the_time_and_the_uniforms() {
    let tinted = "uniform vec2 tint[2];\nvoid mainImage(out vec4 color, vec2 pixel) {\n  \
                  color = vec4(iTime, iFrame, tint[1].y, 0) / 255.0;\n}";
    let folder = Folder::with(&[
        ("sky.glsl", SKY.as_bytes()),
        ("tinted.glsl", tinted.as_bytes()),
    ]);
    assert_eq!(
        folder.picture("sky.glsl --size 2x2"),
        [64, 191, 0, 191, 191, 0, 64, 64, 0, 191, 64, 0]
    );
    assert_eq!(
        folder.picture("tinted.glsl --size 1x1 --time 2 --set tint=5,7"),
        [2, 120, 7]
    );
    assert_eq!(
        folder.picture("tinted.glsl --size 1x1 --set iFrame=9 --set tint=1,2,3,4 -O0"),
        [0, 9, 4]
    );
    let miscounted = folder.fails("render tinted.glsl --set tint=1,2,3 -o a.png", 1);
    assert!(
        miscounted.contains("`tint` is given 3 numbers, and holds 4"),
        "{miscounted}"
    );
    let misspelt = folder.fails("render sky.glsl --size 1x1 --set tnit=1 -o a.png", 0);
    assert!(
        misspelt.contains("`tnit` is set, but the shader uses no such uniform"),
        "{misspelt}"
    );
}

#[test]
fn render_sets_the_uniforms_of_wgsl_by_their_reflected_names() {
    let source = "struct Light { red: f32 }
        @group(0) @binding(0) var<uniform> light: Light;
        @group(0) @binding(1) var<uniform> rest: vec2f;
        @fragment fn main() -> @location(0) vec4f { return vec4f(light.red, rest, 255) / 255; }";
    let folder = Folder::with(&[("a.wgsl", source.as_bytes())]);
    assert_eq!(
        folder.picture("a.wgsl --size 1x1 --set red=3 --set rest=5,7"),
        [3, 5, 7]
    );
}

#[test]
fn render_needs_a_fragment_shader() {
    let folder = Folder::with(&[("a.vert", b"void main() { gl_Position = vec4(0.0); }")]);
    assert!(
        folder
            .fails("render a.vert -o a.png", 1)
            .contains("only a fragment shader draws a picture")
    );
    assert!(!folder.0.path().join("a.png").exists());
}

#[test]
fn an_output_never_replaces_an_input() {
    let main = format!("#include \"lib/sun.glsl\"\n{SKY}");
    let folder = Folder::with(&[("sky.glsl", main.as_bytes()), ("lib/sun.glsl", b"// Sun\n")]);
    for line in [
        "compile sky.glsl -o ./sky.glsl",
        "compile sky.glsl -o lib/../lib/sun.glsl",
        "render sky.glsl -o sky.glsl",
    ] {
        assert!(
            folder.fails(line, 1).contains("which is an input"),
            "{line}"
        );
    }
    assert_eq!(
        (folder.read("sky.glsl"), folder.read("lib/sun.glsl")),
        (main.into_bytes(), b"// Sun\n".to_vec())
    );
}

#[test]
fn a_specialized_workgroup_is_valid_for_vulkan_1_2() {
    let source =
        b"#version 450\nlayout(local_size_x = 8, local_size_x_id = 0) in; layout(binding = 0) buffer B { uint v[]; };
        void main() { v[gl_GlobalInvocationID.x] = gl_WorkGroupSize.x; }";
    let folder = Folder::with(&[("work.comp", source)]);
    folder.stdout("compile work.comp -o work.spv");
    let validation = Command::new("spirv-val")
        .args(["--target-env", "vulkan1.2", "work.spv"])
        .current_dir(folder.0.path())
        .output();
    assert_eq!(
        String::from_utf8_lossy(
            &validation
                .expect("this test needs `spirv-val` on PATH")
                .stderr
        ),
        ""
    );
    assert!(
        folder
            .stdout("compile work.spv")
            .contains("@workgroup_size(8, 1, 1)")
    );
}

#[test]
fn render_runs_a_copy_of_memory() {
    let assembly = b"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main \"main\" %color
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %color Location 0
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %float = OpTypeFloat 32
        %vec4 = OpTypeVector %float 4
        %output = OpTypePointer Output %vec4
        %local = OpTypePointer Function %vec4
        %color = OpVariable %output Output
        %one = OpConstant %float 1
        %white = OpConstantComposite %vec4 %one %one %one %one
        %main = OpFunction %void None %action
        %start = OpLabel
        %paint = OpVariable %local Function %white
        OpCopyMemory %color %paint
        OpReturn
        OpFunctionEnd";
    let plain = b"void mainImage(out vec4 color, vec2 pixel) { color = vec4(1); }";
    let folder = Folder::with(&[("copy.spvasm", assembly), ("plain.glsl", plain)]);
    folder.stdout("render copy.spvasm -O0 --size 2x2 -o copy.png");
    folder.stdout("render plain.glsl --size 2x2 -o plain.png");
    assert_eq!(folder.read("copy.png"), folder.read("plain.png"));
}

#[test]
fn a_host_can_be_named_where_the_text_does_not_settle_it() {
    let kernel = b"@compute @workgroup_size(1) fn store() { passStore(0, int2(0), float4(1)); }";
    let folder = Folder::with(&[("toy.txt", kernel)]);
    let wgsl = folder.stdout("compile toy.txt --host compute-toys");
    assert!(wgsl.contains("pass_out"), "{wgsl}");
}

#[test]
fn stats_say_what_costs_and_why() {
    let source = "#version 450
layout(binding = 0) uniform Inputs { float time; int count; };
layout(binding = 1) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
  float pulse = sin(time) * 2.0;
  float table[4] = float[](uv.x, uv.y, pulse, time);
  vec4 sum = texture(image, uv);
  for (int i = 0; i < count; i++) {
    sum.xyz += exp(sum.xyz) * table[i];
    float excess = sum.x - 1.0;
    if (excess > 0.0) break;
  }
  color = sum;
}";
    let folder = Folder::with(&[("a.frag", source.as_bytes())]);
    let stats: Value = serde_json::from_str(&folder.stdout("compile a.frag --emit stats")).unwrap();
    let lines = |list: &Value| -> Vec<Value> {
        let items = list.as_array().unwrap().iter();
        items
            .map(|item| item["location"]["start"]["line"].clone())
            .collect()
    };
    assert_eq!(stats["instructions"]["transcendental"], 2);
    assert_eq!(stats["scalarOperations"]["transcendental"], 4);
    assert_eq!(stats["instructions"]["texture"], 1);
    // The loop, its test and the `if`. The test is on the counter, which is uniform in each turn.
    assert_eq!(stats["instructions"]["branch"], 3);
    assert_eq!(lines(&stats["divergentBranches"]), [13]);
    let reasons = stats["divergentBranches"][0]["reasons"].as_array().unwrap();
    assert_eq!(reasons[0]["message"], "each invocation has its own `uv`");
    assert_eq!(
        reasons.last().unwrap()["message"],
        "`excess` is computed from it"
    );
    assert_eq!(stats["indexedArrays"][0]["name"], "table");
    assert_eq!(lines(&stats["indexedArrays"]), [11]);
    assert_eq!(lines(&stats["uniformWork"]), [7]);
    assert_eq!(stats["uniformWork"][0]["instructions"], 2);
    assert_eq!(stats["peakLocation"]["start"]["line"], 11);
}

#[test]
fn stats_count_the_root_in_a_length_and_each_product_of_two_matrices() {
    let source = "#version 450
layout(binding = 0) buffer Data { mat3 turn; vec3 place; float size; };
void main() { size = length((turn * turn) * place); }";
    let folder = Folder::with(&[("a.comp", source.as_bytes())]);
    let printed = folder.stdout("compile a.comp -O0 --emit stats");
    let stats: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(stats["instructions"]["transcendental"], 1);
    assert_eq!(stats["scalarOperations"]["transcendental"], 1);
    assert_eq!(stats["scalarOperations"]["arithmetic"], 27 + 9 + 3);
}

#[test]
#[cfg(unix)]
fn reduce_keeps_what_the_command_needs_in_each_language() {
    let glsl = "\u{feff}#version 450\r\n#include \"lib/wave.glsl\"\r\nlayout(location = 0) out vec4 color;\r\n\
        void main() {\r\n  float sum = 0.0; // é\r\n  for (int i = 0; i < 3; i++) sum += wave(float(i));\r\n  color = vec4(sum);\r\n}";
    let header = "#pragma once\n#define TWICE(x) (2.0 * (x))\nfloat wave(float t) {\n  return TWICE(fwidth(t));\n}";
    let wgsl = "struct S { a: f32 }\nfn wave(t: f32) -> f32 {\n  let s = S(t);\n  if false { return 0; }\n  return fwidth(s.a);\n}\n\
        @fragment fn draw(@builtin(position) at: vec4f) -> @location(0) vec4f {\n  return vec4f(wave(at.x));\n}";
    let hlsl = "cbuffer C : register(b0) { float gain; };\nfloat wave(float t) {\n  return gain * fwidth(t);\n}\n\
        float4 main(float4 at : SV_Position) : SV_Target {\n  float a = wave(at.x);\n  return a + 1;\n}";
    let ir = "entry Fragment main\nfn main() {\n  %a = sin 1.0\n  if true {\n    %c = cos 1.0\n  }\n  %b = fwidth 2.0\n  return\n}";
    let script = format!(
        "{} compile $1 -O0 --target vulkan --emit ir | grep -q fwidth",
        env!("CARGO_BIN_EXE_shaderscope")
    );
    let folder = Folder::with(&[
        ("a.frag", glsl.as_bytes()),
        ("lib/wave.glsl", header.as_bytes()),
        ("a.wgsl", wgsl.as_bytes()),
        ("a.hlsl", hlsl.as_bytes()),
        ("a.ir", ir.as_bytes()),
        ("keep.sh", script.as_bytes()),
    ]);
    for name in ["a.frag", "a.wgsl", "a.hlsl", "a.ir"] {
        let before = folder.read(name);
        let mut command = folder.command(&format!("reduce {name} -o small.{name} --keep"));
        let output = command.arg("sh keep.sh").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let small = String::from_utf8(folder.read(&format!("small.{name}"))).unwrap();
        assert!(
            small.lines().count() <= 5 && !small.contains("wave"),
            "{small}"
        );
        assert!(
            folder
                .stdout(&format!(
                    "compile small.{name} -O0 --target vulkan --emit ir"
                ))
                .contains("fwidth")
        );
        assert_eq!(folder.read(name), before);
    }
    assert!(
        folder
            .fails("reduce a.frag --keep false", 1)
            .contains("must succeed on the whole shader")
    );
    assert!(
        folder
            .fails("reduce a.frag --keep true -o lib/wave.glsl", 1)
            .contains("would overwrite")
    );
}

#[test]
#[cfg(unix)]
fn reduce_keeps_an_error_and_ends_a_command_that_hangs() {
    let source = "float a;\nvoid main() {\n  a = missing;\n}\n";
    let folder = Folder::with(&[(
        "a.frag",
        format!("precision highp float;\n{source}").as_bytes(),
    )]);
    let mut command = folder.command("reduce a.frag --timeout 1 --keep");
    // It hangs once, on the first version that has lost the statement.
    let keep = "grep -q missing {} || { test -e hung || { touch hung; sleep 600; }; false; }";
    let output = command.arg(keep).output().unwrap();
    let small = String::from_utf8(output.stdout).unwrap();
    assert!(
        small.contains("missing") && small.lines().count() <= 5,
        "{small}"
    );
    assert!(folder.0.path().join("hung").exists());
}
