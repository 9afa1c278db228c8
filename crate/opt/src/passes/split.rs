//! Scalar replacement of aggregates: splits a local struct or array into a variable for each member
//! or element.
//!
//! ```text
//! %hit = var                          %hit_distance = var
//! %p = access %hit, 0           =>    %hit_colour = var
//! store %p, 1.0                       store %hit_distance, 1.0
//! ```
//!
//! Each part is then promoted, or found dead, by itself. A round splits one level, and the rounds
//! repeat for structs within structs. A variable stays whole if a pointer to it is passed on, or
//! its own index is computed.

use crate::analysis::{Usages, local_variable};
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Builder, Detail, Inst, Module, Name, Op, SourceVariableData, Type, Value, Values,
};

pub const PASS: Pass = Pass {
    name: "split",
    help: "Splits local structs and arrays into a variable for each part",
    run,
};

/// The largest variable to split. A copy of the whole costs a load and a store for every part.
const MOST_COMPONENTS: usize = 128;

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut changed = false;
    while split_one_level(module) {
        changed = true;
    }
    changed
}

/// The variable that `inst` declares, if it is a local struct or array that is small enough.
fn declared_aggregate(module: &Module, inst: Inst) -> Option<Value> {
    let variable = local_variable(module, inst)?;
    let ty = module.types.pointee(module.ty(variable))?;
    if module.types.is_aggregate(ty, MOST_COMPONENTS) {
        Some(variable)
    } else {
        None
    }
}

fn split_one_level(module: &mut Module) -> bool {
    let declares_aggregate = |inst| declared_aggregate(module, inst).is_some();
    if !module.walk_functions().any(declares_aggregate) {
        return false;
    }
    let usages = Usages::of(module);
    let mut parts_of = FxHashMap::<Value, Values>::default();
    rewrite(module, |builder, inst| {
        if let Some(variable) = declared_aggregate(builder.module, inst)
            && !usages[variable].escapes
            && !usages[variable].first_index_is_computed
        {
            parts_of.insert(variable, declare_parts(builder, inst, variable));
            return Action::Remove;
        }
        if let Some(pointer) = builder.module[inst].operands.first()
            && let Some(parts) = parts_of.get(pointer)
        {
            return redirect(builder, inst, parts);
        }
        Action::Keep
    })
}

fn declare_parts(builder: &mut Builder, var: Inst, variable: Value) -> Values {
    let pointee = builder.module.types.pointee(builder.ty(variable));
    let whole = pointee.unwrap_or(Type::VOID);
    let initializer = builder.module[var].operands.first().copied();
    let Detail::Variable { source, zeroed } = builder.module[var].detail else {
        return Values::new();
    };
    let mut parts = Values::new();
    while let Some(ty) = builder.module.types.part(whole, parts.len() as u32) {
        let module = &mut *builder.module;
        let index = parts.len() as u32;
        // A debugger shows each part as a source variable of its own.
        let source = match source {
            Some(source) if module.tracks_variables => {
                let data = module.source_variables[source];
                let name = name_of_part(module, data.name, whole, index);
                let part = SourceVariableData {
                    name,
                    ty,
                    parameter: None,
                    ..data
                };
                Some(module.source_variables.push(part))
            }
            _ => None,
        };
        let initializer = initializer.map(|initializer| builder.extract(initializer, &[index]));
        let detail = Detail::Variable { source, zeroed };
        let part = builder.var(StorageClass::Function, ty, initializer, detail);
        builder.module[part].name = builder.module[variable]
            .name
            .map(|name| name_of_part(builder.module, name, whole, index));
        builder.module[part].decorations = builder.module[variable].decorations;
        parts.push(part);
    }
    parts
}

fn name_of_part(module: &mut Module, name: Name, whole: Type, index: u32) -> Name {
    let member = module
        .types
        .as_struct(whole)
        .and_then(|whole| whole.members[index as usize].name);
    let text = match member {
        Some(member) => format!("{}_{}", &module.names[name], &module.names[member]),
        None => format!("{}_{index}", &module.names[name]),
    };
    module.names.intern(&text)
}

/// Makes a `load`, `store` or `access` of a split variable use its parts.
fn redirect(builder: &mut Builder, inst: Inst, parts: &[Value]) -> Action {
    let operands = builder.module[inst].operands.clone();
    match builder.module[inst].op {
        Op::Load => {
            let loaded: Values = parts.iter().map(|&part| builder.load(part)).collect();
            let ty = builder.ty(builder.module[inst].results[0]);
            Action::Replace(builder.construct(ty, &loaded))
        }
        Op::Store => {
            for (index, &part) in (0..).zip(parts) {
                let value = builder.extract(operands[1], &[index]);
                builder.store(part, value);
            }
            Action::Remove
        }
        _ => {
            let part = parts[builder.module.as_index(operands[1]).unwrap_or_default() as usize];
            if operands.len() == 2 {
                Action::Replace(part)
            } else {
                Action::Replace(builder.access(part, &operands[2..]))
            }
        }
    }
}
