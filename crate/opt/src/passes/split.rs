//! Splits a local struct or array into a variable for each member or element.
//!
//! ```text
//! %hit = var                          %hit.distance = var
//! %p = access %hit, 0           =>    %hit.colour = var
//! store %p, 1.0                       store %hit.distance, 1.0
//! ```
//!
//! Each part is then promoted, or found dead, by itself.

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

/// A copy of the whole costs a load and a store for every part.
const MOST_COMPONENTS: usize = 128;

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut changed = false;
    while split_one_level(module) {
        changed = true;
    }
    changed
}

fn is_aggregate(module: &Module, variable: Value) -> bool {
    module
        .types
        .pointee(module.ty(variable))
        .is_some_and(|ty| module.types.is_aggregate(ty, MOST_COMPONENTS))
}

fn split_one_level(module: &mut Module) -> bool {
    let aggregate = |module: &Module, inst| {
        local_variable(module, inst).filter(|&var| is_aggregate(module, var))
    };
    if !module
        .walk_functions()
        .any(|inst| aggregate(module, inst).is_some())
    {
        return false;
    }
    let usages = Usages::of(module);
    let mut parts_of = FxHashMap::<Value, Values>::default();
    rewrite(module, |builder, inst| {
        let can_split = |&variable: &Value| {
            !usages[variable].escapes && !usages[variable].first_index_is_computed
        };
        if let Some(variable) = aggregate(builder.module, inst).filter(can_split) {
            parts_of.insert(variable, declare_parts(builder, inst, variable));
            return Action::Remove;
        }
        match builder.module[inst]
            .operands
            .first()
            .and_then(|pointer| parts_of.get(pointer))
        {
            Some(parts) => redirect(builder, inst, parts),
            None => Action::Keep,
        }
    })
}

fn declare_parts(builder: &mut Builder, var: Inst, variable: Value) -> Values {
    let whole = builder
        .module
        .types
        .pointee(builder.ty(variable))
        .unwrap_or(Type::VOID);
    let initializer = builder.module[var].operands.first().copied();
    let Detail::Variable { source, zeroed } = builder.module[var].detail else {
        return Values::new();
    };
    let mut parts = Values::new();
    while let Some(ty) = builder.module.types.part(whole, parts.len() as u32) {
        let (module, index) = (&mut *builder.module, parts.len() as u32);
        let source = source.filter(|_| module.tracks_variables).map(|source| {
            let data = module.source_variables[source];
            let name = name_of_part(module, data.name, whole, index);
            module.source_variables.push(SourceVariableData {
                name,
                ty,
                parameter: None,
                ..data
            })
        });
        let initializer = initializer.map(|initializer| builder.extract(initializer, &[index]));
        let part = builder.var(
            StorageClass::Function,
            ty,
            initializer,
            Detail::Variable { source, zeroed },
        );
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

fn redirect(builder: &mut Builder, inst: Inst, parts: &[Value]) -> Action {
    let operands = builder.module[inst].operands.clone();
    match builder.module[inst].op {
        Op::Load => {
            let loaded: Values = parts.iter().map(|&part| builder.load(part)).collect();
            Action::Replace(builder.construct(builder.ty(builder.module[inst].results[0]), &loaded))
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
            Action::Replace(if operands.len() == 2 {
                part
            } else {
                builder.access(part, &operands[2..])
            })
        }
    }
}
