//! Turns a fragment shader into an exported function with no globals, for an engine to call from its own shader.
//!
//! ```text
//! void main() { color = shade(); }     =>    vec4 shaderMain(float iTime) { vec4 color = shade(iTime); return color; }
//! vec4 shade() { … iTime … }                 vec4 shade(float iTime) { … iTime … }
//! ```
//!
//! Each input, uniform and texture that is used becomes a parameter. The variables become locals of the exported
//! function, and are handed down by pointer. This runs before the optimizer, which then promotes most of them.

use super::globals;
use crate::analysis::CallGraph;
use crate::rewrite::{Action, retain_globals, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::{Decoration as Kind, ExecutionModel, LinkageType, StorageClass};
use shaderscope_ir::*;
use std::collections::{BTreeMap, BTreeSet};

pub const PASS: Pass = Pass {
    name: "plain-function",
    help: "Makes the shader a function with its inputs as parameters",
    run,
};

pub const PLAIN_FUNCTION_NAME: &str = "shaderMain";

/// A global, or one member of a uniform block.
type Slot = (Value, Option<u32>);
type Pointers = BTreeMap<Slot, Value>;

fn run(module: &mut Module, context: &mut Context) -> bool {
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
    let mut slots = SideTable::<Function, BTreeSet<Slot>>::default();
    slots[root].insert((colour, None));
    for function in module.function_order.clone() {
        let insts: Vec<Inst> = module.walk(module[function].body).collect();
        for inst in insts.iter().map(|&inst| &module[inst]) {
            let of_callee = inst
                .callee()
                .map(|callee| slots[callee].clone())
                .unwrap_or_default();
            slots[function].extend(
                (0..inst.operands.len())
                    .filter_map(|index| slot_of(module, inst, index))
                    .chain(of_callee),
            );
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
    let [
        EntryPoint {
            stage: ExecutionModel::Fragment,
            function,
            ..
        },
    ] = module.entry_points[..]
    else {
        return Err("a source with one fragment shader");
    };
    let graph = CallGraph::of(module);
    if globals::of_class(module, StorageClass::StorageBuffer)
        .next()
        .is_some()
        || graph
            .callees_first
            .iter()
            .any(|&function| graph.is_recursive[function])
    {
        return Err("a shader without storage buffers or recursion");
    }
    match globals::of_class(module, StorageClass::Output).collect::<Vec<_>>()[..] {
        [colour] => Ok((function, colour)),
        _ => Err("a shader with exactly one output"),
    }
}

fn slot_of(module: &Module, inst: &InstData, operand: usize) -> Option<Slot> {
    let global = inst.operands[operand];
    let class = module
        .storage_class(global)
        .filter(|&class| class != StorageClass::Function)?;
    module.made_by(global, Op::Var)?;
    let is_block = matches!(class, StorageClass::Uniform | StorageClass::PushConstant)
        && module
            .types
            .as_struct(globals::pointee(module, global))
            .is_some();
    let member = inst
        .operands
        .get(1)
        .filter(|_| is_block && inst.op == Op::Access);
    Some((global, member.and_then(|&member| module.as_index(member))))
}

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

fn receive(module: &mut Module, function: Function, slots: &BTreeSet<Slot>) -> Pointers {
    let pointer = |&slot: &Slot| {
        let (ty, name) = describe(module, slot);
        let class = if is_resource(module, slot) {
            StorageClass::UniformConstant
        } else {
            StorageClass::Function
        };
        let ty = module.types.pointer(class, ty);
        // naga numbers a name that it has seen before, and the exported function's parameters must keep theirs.
        let is_exported = module
            .entry_points
            .iter()
            .any(|entry| entry.function == function);
        let name = if is_exported {
            name
        } else {
            name.map(|name| format!("shared_{}", &module.names[name]))
                .map(|name| module.names.intern(&name))
        };
        (slot, add_parameter(module, function, ty, name))
    };
    slots.iter().map(pointer).collect()
}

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

fn export(module: &mut Module, root: Function, colour: Value) {
    let mut results = Vec::new();
    globals::before_returns(module, root, |builder| {
        results.push((builder.region, builder.load(colour)))
    });
    for (region, result) in results {
        module
            .terminator(region)
            .into_iter()
            .for_each(|last| module[last].operands.push(result));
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
    (module[root].name, module[root].result) = (Some(name), globals::pointee(module, colour));
}
