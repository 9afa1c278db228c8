//! Metal's compiler runs only on a Mac. So each port to MSL is parsed and type-checked as C++,
//! against the declarations in `metal/metal_stdlib`.

use crate::meaning::REFUSED;
use crate::{files_in, path, port, read, self_checking};
use shaderscope::Stage;
use shaderscope::internal::PortLanguage::Msl;
use std::io::Write;
use std::process::{Command, Stdio};

/// What the C++ compiler says of the text, if it refuses it.
fn refusal(text: &str) -> Option<String> {
    let flags = "-x c++ -std=c++17 -fsyntax-only -nostdinc -fsingle-precision-constant -Wno-attributes -Werror=return-type -fmax-errors=20 -I";
    let mut compiler = Command::new("c++")
        .args(flags.split(' '))
        .args([path("tests/ports/metal").as_os_str(), "-".as_ref()])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("these tests need a C++ compiler, `c++`, on PATH");
    compiler
        .stdin
        .take()
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
    let output = compiler.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let errors: Vec<&str> = said.lines().filter(|line| line.contains("error")).collect();
    Some(errors.join("\n")).filter(|_| !output.status.success())
}

#[test]
fn each_is_well_typed() {
    let mut shaders: Vec<_> = self_checking()
        .into_iter()
        .map(|shader| (shader, None))
        .collect();
    shaders.retain(|(shader, _)| REFUSED.iter().all(|(name, _)| *name != shader.name));
    for shader in files_in("tests/ports/stages") {
        match &*shader.name {
            "pair.hlsl" => shaders.extend(
                [Stage::Vertex, Stage::Fragment].map(|stage| (shader.clone(), Some(stage))),
            ),
            _ => shaders.push((shader, None)),
        }
    }
    shaders.push((read(&path("tests/ports/samples/rings.glsl")), None));
    let mut text = String::from("#include <metal_stdlib>\n");
    for (number, (shader, stage)) in shaders.iter().enumerate() {
        text += &format!(
            "namespace port{number} {{\n#line 1 \"{}\"\n{}}}\n",
            shader.name,
            port(shader, *stage, Msl).text
        );
    }
    if let Some(errors) = refusal(&text) {
        panic!("{errors}");
    }
}

/// The check would prove little if it let these through.
#[test]
fn what_metal_refuses_is_refused() {
    let wrong = [
        "float3 a = float2(1.0);",
        "float2 a = int2(1);",
        "float a = float2(1.0).z;",
        "float2x2 a = float2x2(1.0) + 1.0;",
        "float3 a = float3(float4(1.0));",
    ];
    let functions: String = wrong
        .iter()
        .enumerate()
        .map(|(number, line)| format!("void f{number}() {{ {line} }}\n"))
        .collect();
    let errors = refusal(&format!(
        "#include <metal_stdlib>\nusing namespace metal;\n{functions}"
    ))
    .unwrap();
    for line in 3..3 + wrong.len() {
        assert!(errors.contains(&format!("<stdin>:{line}:")), "{errors}");
    }
}
