//! Turns a fragment shader into an exported function with no globals, for an engine to call from
//! its own shader.
//!
//! ```text
//! void main() { color = shade(); }     =>    vec4 shaderMain(float iTime) {
//!                                              vec4 color = shade(iTime);
//!                                              return color;
//!                                            }
//! vec4 shade() { … iTime … }                 vec4 shade(float iTime) { … iTime … }
//! ```
//!
//! Each input, uniform and texture that is used becomes a parameter. The variables become locals of
//! the exported This is lambda lifting. Each input, uniform and texture that is used becomes a
//! parameter. The variables become locals of the exported

use super::globals;
use crate::analysis::CallGraph;
use crate::rewrite::{Action, retain_globals, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::{Decoration as Kind, ExecutionModel, LinkageType, StorageClass};
use shaderscope_ir::{
    Decoration, Diagnostic, Function, Inst, InstData, Module, Name, Op, Operand, SideTable, Span,
    Type, Value, leave_to_full_module,
};
use std::collections::{BTreeMap, BTreeSet};

pub const PASS: Pass = Pass {
    name: "plain-function",
    help: "Makes the shader a function with its inputs as parameters",
    run,
};

/// The name of the exported function.
pub const PLAIN_FUNCTION_NAME: &str = "shaderMain";

/// A global, or one member of a uniform block.
type Slot = (Value, Option<u32>);
/// What one function uses in place of each slot.
type Pointers = BTreeMap<Slot, Value>;

fn run(module: &mut Module, context: &mut Context) -> bool {
    leave_to_full_module();
    let (root, colour) = match check(module) {
        Ok(found) => found,
        Err(need) => {
            context.diagnostics.push(Diagnostic::error(
                Span::NOWHERE,
                format!("a plain function needs {need}"),
            ));
            return false;
        }
    };
    module.function_order = CallGraph::of(module).callees_first;
    // The slots that each function uses, itself or through its callees, which come before it.
    let mut slots = SideTable::<Function, BTreeSet<Slot>>::default();
    slots[root].insert((colour, None));
    for function in module.function_order.clone() {
        let insts: Vec<Inst> = module.walk(module[function].body).collect();
        for inst in insts.iter().map(|&inst| &module[inst]) {
            for index in 0..inst.operands.len() {
                if let Some(slot) = slot_of(module, inst, index) {
                    slots[function].insert(slot);
                }
            }
            if let Some(callee) = inst.callee() {
                let of_callee = slots[callee].clone();
                slots[function].extend(of_callee);
            }
        }
        let pointers = if function == root {
            declare(module, root, &slots[root])
        } else {
            receive(module, function, &slots[function])
        };
        redirect(module, &insts, &pointers, &slots);
        if function == root {
            export(module, root, pointers[&(colour, None)]);
        }
    }
    // An `access` to a member of a block may have lost its only index.
    rewrite(module, |builder, inst| {
        match (builder.module[inst].op, &builder.module[inst].operands[..]) {
            (Op::Access, &[member]) => Action::Replace(member),
            _ => Action::Keep,
        }
    });
    module.entry_points.clear();
    retain_globals(module, |_, _| false);
    true
}

/// The entry function and its colour, or what is missing.
fn check(module: &Module) -> Result<(Function, Value), &'static str> {
    let function = match &module.entry_points[..] {
        [entry] if entry.stage == ExecutionModel::Fragment => entry.function,
        _ => return Err("a source with one fragment shader"),
    };
    let graph = CallGraph::of(module);
    let mut buffers = globals::of_class(module, StorageClass::StorageBuffer);
    let is_recursive = |&function: &Function| graph.is_recursive[function];
    if buffers.next().is_some() || graph.callees_first.iter().any(is_recursive) {
        return Err("a shader without storage buffers or recursion");
    }
    match globals::of_class(module, StorageClass::Output).collect::<Vec<_>>()[..] {
        [colour] => Ok((function, colour)),
        _ => Err("a shader with exactly one output"),
    }
}

/// The slot that an instruction's operand stands for, if that is a global variable.
fn slot_of(module: &Module, inst: &InstData, operand: usize) -> Option<Slot> {
    let global = inst.operands[operand];
    let class = module.storage_class(global)?;
    if class == StorageClass::Function || module.made_by(global, Op::Var).is_none() {
        return None;
    }
    let ty = globals::pointee(module, global);
    let is_block = matches!(class, StorageClass::Uniform | StorageClass::PushConstant)
        && module.types.as_struct(ty).is_some();
    if is_block
        && inst.op == Op::Access
        && let Some(&member) = inst.operands.get(1)
    {
        return Some((global, module.as_index(member)));
    }
    Some((global, None))
}

/// The type and the name of what a slot holds.
fn describe(module: &Module, (global, member): Slot) -> (Type, Option<Name>) {
    let ty = globals::pointee(module, global);
    match module.types.as_struct(ty).zip(member) {
        Some((block, member)) => (
            block.members[member as usize].ty,
            block.members[member as usize].name,
        ),
        None => (ty, module[global].name),
    }
}

fn add_parameter(module: &mut Module, function: Function, ty: Type, name: Option<Name>) -> Value {
    let parameter = module.add_parameter(module[function].body, ty);
    module[parameter].name = name;
    parameter
}

fn is_resource(module: &Module, (global, _): Slot) -> bool {
    module.storage_class(global) == Some(StorageClass::UniformConstant)
}

/// Gives the function a pointer parameter for each slot.
fn receive(module: &mut Module, function: Function, slots: &BTreeSet<Slot>) -> Pointers {
    let mut pointers = Pointers::new();
    for &slot in slots {
        let (ty, name) = describe(module, slot);
        let class = if is_resource(module, slot) {
            StorageClass::UniformConstant
        } else {
            StorageClass::Function
        };
        let ty = module.types.pointer(class, ty);
        // naga numbers a name that it has seen before, and the exported function's parameters must
        // keep theirs.
        let is_exported = module
            .entry_points
            .iter()
            .any(|entry| entry.function == function);
        let name = match name {
            Some(name) if !is_exported => {
                let text = format!("shared_{}", &module.names[name]);
                Some(module.names.intern(&text))
            }
            _ => name,
        };
        pointers.insert(slot, add_parameter(module, function, ty, name));
    }
    pointers
}

/// Gives the exported function a local for each slot but the resources, which it receives. The
/// local of an input or a uniform starts from a new parameter.
fn declare(module: &mut Module, root: Function, slots: &BTreeSet<Slot>) -> Pointers {
    let (resources, variables): (BTreeSet<Slot>, _) =
        slots.iter().partition(|&&slot| is_resource(module, slot));
    let mut pointers = Pointers::new();
    globals::at_start(module, root, |builder| {
        for slot @ (global, _) in variables {
            let (ty, name) = describe(builder.module, slot);
            let initializer = builder
                .module
                .made_by(global, Op::Var)
                .and_then(|variable| variable.operands.first().copied());
            let first_value = match builder.module.storage_class(global) {
                Some(StorageClass::Private | StorageClass::Output) => {
                    initializer.unwrap_or_else(|| builder.module.zero(ty))
                }
                _ => add_parameter(builder.module, root, ty, name),
            };
            let local = builder.temporary(ty, Some(first_value));
            builder.module[local].name = name;
            pointers.insert(slot, local);
        }
    });
    pointers.extend(receive(module, root, &resources));
    pointers
}

/// Makes `insts` use `pointers` in place of the globals, and hand them on to the functions that
/// they call.
fn redirect(
    module: &mut Module,
    insts: &[Inst],
    pointers: &Pointers,
    slots: &SideTable<Function, BTreeSet<Slot>>,
) {
    for &inst in insts {
        for index in (0..module[inst].operands.len()).rev() {
            if let Some(slot @ (_, member)) = slot_of(module, &module[inst], index) {
                module[inst].operands[index] = pointers[&slot];
                if member.is_some() {
                    module[inst].operands.remove(1);
                }
            }
        }
        if let Some(callee) = module[inst].callee() {
            module[inst]
                .operands
                .extend(slots[callee].iter().map(|slot| pointers[slot]));
        }
        if let (Op::Access, Some(part)) = (module[inst].op, module[inst].result()) {
            let base = module[inst].operands[0];
            let class = module.storage_class(base).unwrap_or(StorageClass::Function);
            module[part].ty = module.types.pointer(class, globals::pointee(module, part));
        }
    }
}

/// Makes the function return the colour, and exports it.
fn export(module: &mut Module, root: Function, colour: Value) {
    let mut results = Vec::new();
    globals::before_returns(module, root, |builder| {
        results.push((builder.region, builder.load(colour)))
    });
    for (region, result) in results {
        if let Some(last) = module.terminator(region) {
            module[last].operands.push(result);
        }
    }
    let name = module.names.intern(PLAIN_FUNCTION_NAME);
    let operands = [
        Operand::Text(name),
        Operand::Literal(LinkageType::Export as u32),
    ]
    .into_iter()
    .collect();
    module[root].decorations.push(Decoration {
        kind: Kind::LinkageAttributes,
        operands,
    });
    module[root].name = Some(name);
    module[root].result = globals::pointee(module, colour);
}
