//! Passes a struct or a small array out of a construct, or round a loop, member by member.
//!
//! ```text
//! %hit: Hit = if %c { exit %a } else { exit %b }    =>    %d: float, %m: int = if %c { exit %a.d, %a.m } …
//!                                                         %hit: Hit = construct %d, %m
//! ```
//!
//! A member that nothing reads can then go, with all the work behind it.

use crate::rewrite::{Replacements, bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{Builder, Inst, Module, Op, Region, Type, Value, Values};

pub const PASS: Pass = Pass {
    name: "split-results",
    help: "Passes structs out of branches and round loops member by member",
    run,
};

const MOST_COMPONENTS: usize = 64;

fn run(module: &mut Module, _: &mut Context) -> bool {
    let passes_aggregate = |inst: Inst| {
        sends(module, inst)
            && module[inst]
                .operands
                .iter()
                .any(|&value| is_aggregate(module, module.ty(value)))
    };
    if !module.walk_functions().any(passes_aggregate) {
        return false;
    }
    let mut replacements = Replacements::default();
    for body in bodies(module) {
        let insts = take_insts(module, body);
        fill(&mut Builder::new(module, body), insts, &mut replacements);
    }
    true
}

fn sends(module: &Module, inst: Inst) -> bool {
    matches!(module[inst].op, Op::Exit | Op::Repeat | Op::Loop)
}

fn is_aggregate(module: &Module, ty: Type) -> bool {
    module.types.is_aggregate(ty, MOST_COMPONENTS)
}

fn fill(builder: &mut Builder, insts: Vec<Inst>, replacements: &mut Replacements) {
    for inst in insts {
        replacements.update_operands(builder.module, inst);
        builder.location = builder.module[inst].location;
        if sends(builder.module, inst) {
            let mut parts = Values::new();
            for operand in std::mem::take(&mut builder.module[inst].operands) {
                take_apart(builder, operand, &mut parts);
            }
            builder.module[inst].operands = parts;
        }
        builder.append(inst);
        if builder.module[inst].op.is_construct() {
            for region in builder.module[inst].regions.clone() {
                builder.within(region, |builder| fill_inner(builder, region, replacements));
            }
            builder.location = builder.module[inst].location;
            for result in std::mem::take(&mut builder.module[inst].results) {
                if !receive_in_parts(builder, result, replacements, &mut |module, ty| {
                    module.add_result(inst, ty)
                }) {
                    builder.module[inst].results.push(result);
                }
            }
        }
    }
}

fn fill_inner(builder: &mut Builder, region: Region, replacements: &mut Replacements) {
    let insts = take_insts(builder.module, region);
    for parameter in std::mem::take(&mut builder.module[region].parameters) {
        if !receive_in_parts(builder, parameter, replacements, &mut |module, ty| {
            module.add_parameter(region, ty)
        }) {
            builder.module[region].parameters.push(parameter);
        }
    }
    fill(builder, insts, replacements);
}

fn part_types(module: &Module, ty: Type) -> Vec<Type> {
    (0..)
        .map_while(|index| module.types.part(ty, index))
        .collect()
}

fn take_apart(builder: &mut Builder, value: Value, parts: &mut Values) {
    if !is_aggregate(builder.module, builder.ty(value)) {
        return parts.push(value);
    }
    for index in 0..builder
        .module
        .types
        .part_count(builder.ty(value))
        .unwrap_or(0)
    {
        let part = builder.extract(value, &[index]);
        take_apart(builder, part, parts);
    }
}

type AddReceiver<'a> = &'a mut dyn FnMut(&mut Module, Type) -> Value;

/// Gives whether `old` was an aggregate, and has been replaced.
fn receive_in_parts(
    builder: &mut Builder,
    old: Value,
    replacements: &mut Replacements,
    add: AddReceiver,
) -> bool {
    let is_split = is_aggregate(builder.module, builder.ty(old));
    if is_split {
        let new = put_together(builder, builder.ty(old), add);
        replacements.replace(builder.module, old, new);
    }
    is_split
}

fn put_together(builder: &mut Builder, ty: Type, add: AddReceiver) -> Value {
    if !is_aggregate(builder.module, ty) {
        return add(builder.module, ty);
    }
    let parts: Values = part_types(builder.module, ty)
        .into_iter()
        .map(|part| put_together(builder, part, add))
        .collect();
    builder.construct(ty, &parts)
}
