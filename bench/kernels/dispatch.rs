//! Runs one GLSL compute shader on the interpreter, for `bench/ggml.mjs`.
//!
//! It reads a [`Job`] as JSON, and writes the bytes of its buffers after the run.

mod layout;

use layout::places;
use serde::Deserialize;
use shaderscope::internal::interp::{self, Memory, Program, Settings};
use shaderscope::internal::ir::spirv::Decoration::{Binding, SpecId};
use shaderscope::internal::ir::{Decorations, Module, Op};
use shaderscope::internal::{Compilation, Goal, Host, Request, Source};
use shaderscope::{OptLevel, Options, Target};
use std::collections::BTreeMap;
use std::error::Error;

#[derive(Deserialize)]
struct Job {
    source: String,
    level: OptLevel,
    groups: [u32; 3],
    /// By their ids. They are set after optimizing, as a driver sets them.
    constants: BTreeMap<u32, f64>,
    /// Push constants by name. The others are zero.
    settings: BTreeMap<String, f64>,
    /// By binding. Several variables may be views of one.
    buffers: Vec<Vec<u8>>,
}

fn compile(job: &Job) -> Result<Module, Box<dyn Error>> {
    let mut options = Options::default();
    (options.opt, options.target) = (job.level, Target::Vulkan);
    let source = Source {
        name: "kernel.comp".into(),
        text: job.source.clone(),
    };
    let request = Request {
        sources: vec![source],
        options,
        ..Request::default()
    };
    let compilation = Compilation::new(request, Goal::Spirv, Host::default());
    let Some(mut module) = compilation.module().cloned() else {
        return Err(format!("{:?}", compilation.diagnostics()).into());
    };
    for inst in module[module.globals].insts.clone() {
        if module[inst].op == Op::Specialization
            && let Some(id) = module.decorations(module[inst].results[0]).number(SpecId)
            && let Some(&number) = job.constants.get(&id)
        {
            module[inst].operands[0] = module.number(module.ty(module[inst].results[0]), number);
        }
    }
    Ok(module)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut job: Job = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    let module = compile(&job)?;
    let program = Program::new(&module, &module.entry_points[0], Settings::default())
        .map_err(|error| error.message)?;
    let mut memory = Memory::new(&program);
    for (name, &number) in &job.settings {
        let slot = program
            .slot(name)
            .ok_or(format!("there is no push constant `{name}`"))?;
        memory.set(slot, [number]);
    }
    let mut views = Vec::new();
    for variable in module.global_variables() {
        if let Some(binding) = module.decorations(variable).number(Binding)
            && let Some(bytes) = job.buffers.get(binding as usize)
        {
            let places = places(&module, variable, bytes.len());
            let before: Vec<u64> = places.iter().map(|place| place.read(bytes)).collect();
            memory
                .contents(&program, variable)
                .ok_or("a buffer has no memory")?
                .clone_from(&before);
            views.push((variable, binding as usize, places, before));
        }
    }
    interp::dispatch(&program, &mut memory, job.groups, &mut ())
        .map_err(|error| format!("{error:?}"))?;
    for (variable, binding, places, before) in views {
        let after = memory
            .contents(&program, variable)
            .ok_or("a buffer has no memory")?;
        for (index, place) in places.iter().enumerate() {
            if after[index] != before[index] {
                place.write(&mut job.buffers[binding], after[index]);
            }
        }
    }
    println!("{}", serde_json::to_string(&job.buffers)?);
    Ok(())
}
