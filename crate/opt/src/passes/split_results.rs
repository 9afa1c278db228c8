//! Passes a struct or a small array out of a construct, or round a loop, member by member. This is
//! scalar replacement of aggregates, for phis.
//!
//! ```text
//! %hit = if %c {              %d, %m = if %c {
//!   exit %a                     exit %a.d, %a.m
//! } else {              =>    } else {
//!   exit %b                     exit %b.d, %b.m
//! }                           }
//!                             %hit = construct %d, %m
//! ```
//!
//! Each jump takes its operands apart, and the receiver puts them together again. `combine` cancels
//! those steps against their neighbours, and a member that nothing reads can then go, with all the
//! work behind it.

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
        let mut operands = module[inst].operands.iter();
        sends(module, inst) && operands.any(|&value| is_aggregate(module, module.ty(value)))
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

/// Whether the instruction's operands go to the results of a construct or the parameters of a loop.
fn sends(module: &Module, inst: Inst) -> bool {
    matches!(module[inst].op, Op::Exit | Op::Repeat | Op::Loop)
}

fn is_aggregate(module: &Module, ty: Type) -> bool {
    module.types.is_aggregate(ty, MOST_COMPONENTS)
}

/// Appends `insts` to the builder's region, with their aggregates split.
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
                let add = &mut |module: &mut Module, ty| module.add_result(inst, ty);
                if !receive_in_parts(builder, result, replacements, add) {
                    builder.module[inst].results.push(result);
                }
            }
        }
    }
}

/// Does the same for a region of a construct, and for its parameters.
fn fill_inner(builder: &mut Builder, region: Region, replacements: &mut Replacements) {
    let insts = take_insts(builder.module, region);
    for parameter in std::mem::take(&mut builder.module[region].parameters) {
        let add = &mut |module: &mut Module, ty| module.add_parameter(region, ty);
        if !receive_in_parts(builder, parameter, replacements, add) {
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
    let ty = builder.ty(value);
    if !is_aggregate(builder.module, ty) {
        parts.push(value);
        return;
    }
    for index in 0..builder.module.types.part_count(ty).unwrap_or(0) {
        let part = builder.extract(value, &[index]);
        take_apart(builder, part, parts);
    }
}

/// Adds a result or a parameter of the given type.
type AddReceiver<'a> = &'a mut dyn FnMut(&mut Module, Type) -> Value;

/// If the result or parameter `old` is an aggregate, replaces it with one for each part and gives
/// true.
fn receive_in_parts(
    builder: &mut Builder,
    old: Value,
    replacements: &mut Replacements,
    add: AddReceiver,
) -> bool {
    let ty = builder.ty(old);
    if !is_aggregate(builder.module, ty) {
        return false;
    }
    let new = put_together(builder, ty, add);
    replacements.replace(builder.module, old, new);
    true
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
