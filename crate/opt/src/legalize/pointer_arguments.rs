//! Inlines the functions that are given a pointer which WGSL would refuse as an argument.
//!
//! In WGSL a pointer argument is a whole local variable, and no two are the same. Copying in and
//! out would change what aliased pointers mean, so the call has to go.
//!
//! A call is also inlined if it passes a storage image, or a texture or sampler in a module that
//! compares depths. In WGSL their types say how they are used, and naga works that out only for
//! global variables.
//!
//! ```text
//! call swap %a, %a    =>    the body of `swap`, with %a for both parameters
//! ```

use super::refuse;
use crate::analysis::CallGraph;
use crate::passes::inline::inline_functions;
use crate::{Context, Pass};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Function, Inst, Module, Op, Role, SideTable, TypeKind, limits};

pub const PASS: Pass = Pass {
    name: "pointer-arguments",
    help: "Inlines the calls whose pointer arguments WGSL would refuse",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut changed = false;
    let compares = module
        .walk_functions()
        .any(|inst| module[inst].roles().contains(&Role::Reference));
    // Inlining hands such pointers on to the calls inside, so it takes a round for each level.
    loop {
        let refused: Vec<Inst> = module
            .walk_functions()
            .filter(|&inst| is_refused(module, inst, compares))
            .collect();
        let Some(&first) = refused.first() else {
            return changed;
        };
        let mut chosen = SideTable::<Function, bool>::default();
        for &call in &refused {
            if let Some(callee) = module[call].callee() {
                chosen[callee] = true;
            }
        }
        if size_after_inlining(module, &chosen) > limits::INSTRUCTIONS {
            let note = format!(
                "inlining these calls would pass the limit of {} instructions",
                limits::INSTRUCTIONS
            );
            context.diagnostics.push(
                refuse::refusal(module[first].location.span, "such pointer arguments").note(note),
            );
            return changed;
        }
        changed |= inline_functions(module, |function| chosen[function]);
    }
}

/// Whether `inst` is a call with an argument that WGSL would refuse. `compares` says whether the
/// module compares depths anywhere.
fn is_refused(module: &Module, inst: Inst, compares: bool) -> bool {
    let arguments = &module[inst].operands;
    let is_refused = |(index, &argument): (usize, &_)| match module.storage_class(argument) {
        None | Some(StorageClass::UniformConstant) => {
            let ty = module.ty(argument);
            match module.types.kind(module.types.pointee(ty).unwrap_or(ty)) {
                TypeKind::Image(image) => image.storage || compares,
                TypeKind::SampledImage(_) | TypeKind::Sampler => compares,
                _ => false,
            }
        }
        Some(StorageClass::Function) => {
            module.root_of(argument) != argument || arguments[..index].contains(&argument)
        }
        Some(_) => true,
    };
    module[inst].op == Op::Call && arguments.iter().enumerate().any(is_refused)
}

fn size_after_inlining(module: &Module, chosen: &SideTable<Function, bool>) -> usize {
    let graph = CallGraph::of(module);
    let mut sizes = SideTable::<Function, usize>::default();
    let mut total = 0usize;
    for &function in &graph.callees_first {
        let mut size = module.size_of(module[function].body);
        for &call in &graph.calls_in[function] {
            if let Some(callee) = module[call].callee()
                && chosen[callee]
            {
                size = size.saturating_add(sizes[callee]);
            }
        }
        sizes[function] = size;
        if !chosen[function] {
            total = total.saturating_add(size);
        }
    }
    total
}
