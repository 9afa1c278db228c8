//! A compiler with a fault in one pass, for trying out `shaderscope reduce`. It succeeds if the
//! fault changes the shader's picture:
//!
//! ```sh
//! cargo build --release --workspace --bins --examples
//! shaderscope reduce sky.glsl --keep "target/release/examples/planted_fault smoothstep"
//! ```
//!
//! The faulty pass runs after `-O2`, and swaps the first two operands of the named operation, as a
//! pass would that took it for commutative.

use shaderscope::internal::interp::{Fragment, Program, Settings, Wrap, draw};
use shaderscope::internal::ir::{Module, Op};
use shaderscope::internal::{Compilation, Goal, Host, Request, Scene, Source};
use std::process::ExitCode;

fn main() -> Result<ExitCode, String> {
    let [_, operation, name] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: planted_fault OPERATION FILE".into());
    };
    let op = Op::from_name(operation).ok_or("the IR has no such operation")?;
    let text = std::fs::read_to_string(name).map_err(|error| error.to_string())?;
    let name = name.clone();
    let request = Request {
        sources: vec![Source { name, text }],
        ..Request::default()
    };
    let compilation = Compilation::new(request, Goal::Optimized, Host::default());
    let right = compilation.module().ok_or("the shader does not compile")?;
    let mut wrong = right.clone();
    let mut is_spoilt = false;
    for inst in right.walk_functions() {
        if right[inst].op == op && right[inst].operands.len() >= 2 {
            wrong[inst].operands.swap(0, 1);
            is_spoilt = true;
        }
    }
    let shows = is_spoilt && picture(right)? != picture(&wrong)?;
    Ok(if shows {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn picture(module: &Module) -> Result<Vec<[u8; 4]>, String> {
    let scene = Scene {
        size: [8, 4],
        time: 1.0,
        uniforms: Vec::new(),
    };
    // A candidate may have an endless loop.
    let settings = Settings {
        step_limit: 500_000,
        ..Settings::default()
    };
    let entry = module
        .entry_points
        .first()
        .ok_or("there is no entry point")?;
    let program = Program::new(module, entry, settings).map_err(|failure| failure.message)?;
    let mut memory = scene.memory(&program, Wrap::Repeat, &Default::default())?;
    let bytes = |fragment: Fragment| {
        fragment
            .color
            .unwrap_or_default()
            .map(|part| (part * 255.0) as u8)
    };
    draw(&program, &mut memory, scene.size, 1, bytes, |_| {}).map_err(|failure| failure.message)
}
