//! Gives each texture a sampler of its own, or takes the samplers away, as the target has it.
//!
//! ```text
//! texture(noise, uv)    <=>    textureSample(noise, noise_sampler, uv)
//! ```

use crate::Options;
use crate::program::{Expression, Item, Kind, Program, Variable};
use rustc_hash::FxHashMap;
use shaderscope_ir::Diagnostic;
use shaderscope_tree::VariableId;
use shaderscope_tree::intrinsic::{ImageAccess, Use};
use shaderscope_tree::types::{Opaque, Type};

fn is_sampler(ty: Type) -> bool {
    matches!(ty, Type::Opaque(Opaque::Sampler { .. }))
}

pub fn run(program: &mut Program, _: &Options) {
    if program.to.rules().combines_samplers {
        combine(program);
    } else {
        split(program);
    }
}

fn split(program: &mut Program) {
    let mut partners = FxHashMap::default();
    let mut add_partner = |program: &mut Program, id: VariableId| {
        let texture = program.variables[id].clone();
        let Type::Opaque(Opaque::Combined(image)) = texture.ty else {
            return None;
        };
        let ty = Type::Opaque(Opaque::Sampler {
            is_shadow: image.is_shadow,
        });
        let mut sampler = Variable::new(&format!("{}_sampler", texture.name), ty, texture.storage);
        sampler.span = texture.span;
        sampler.attributes.resource.set = texture.attributes.resource.set;
        Some(
            *partners
                .entry(id)
                .or_insert_with(|| program.variables.push(sampler)),
        )
    };
    for item in std::mem::take(&mut program.items) {
        program.items.push(item);
        match item {
            Item::Variable(id) => {
                let partner = add_partner(program, id);
                program.items.extend(partner.map(Item::Variable));
            }
            Item::Function(function) => {
                for id in std::mem::take(&mut program.functions[function].parameters) {
                    let partner = add_partner(program, id);
                    program.functions[function]
                        .parameters
                        .extend([id].into_iter().chain(partner));
                }
            }
            _ => {}
        }
    }
    let pair = |program: &Program, mut combined: Expression| match combined.variable() {
        _ if !matches!(combined.ty, Type::Opaque(Opaque::Combined(_))) => vec![combined],
        Some(id) if partners.contains_key(&id) => vec![combined, program.name(partners[&id])],
        // It is Vulkan's `sampler2D(texture, sampler)`.
        _ if combined.kind == Kind::Construct => std::mem::take(&mut combined.operands),
        _ => vec![combined],
    };
    program.rewrite(|program, part| match &mut part.kind {
        Kind::Call(_) => {
            let arguments = std::mem::take(&mut part.operands).into_iter();
            part.operands = arguments
                .flat_map(|argument| pair(program, argument))
                .collect();
        }
        Kind::Texture(access, uses) => {
            let mut pair = pair(program, part.operands.remove(0));
            if matches!(access, ImageAccess::Sample | ImageAccess::Gather) && pair.len() == 2 {
                uses.insert(1, Use::Sampler);
            } else {
                pair.truncate(1);
            }
            part.operands.splice(..0, pair);
        }
        _ => {}
    });
}

fn combine(program: &mut Program) {
    let mut partners = FxHashMap::default();
    program.rewrite(|program, part| {
        let sampler = part.operands.iter().find(|operand| is_sampler(operand.ty));
        if let Some(sampler) = sampler
            .and_then(Expression::variable)
            .filter(|&id| program.variables[id].is_global())
            && let (Kind::Texture(..) | Kind::Construct, Some(texture)) =
                (&part.kind, part.operands[0].variable())
            && *partners.entry(texture).or_insert(sampler) != sampler
        {
            let message = format!(
                "in {} a texture has one sampler, and this one is used with two",
                program.to.name()
            );
            program.report(
                Diagnostic::warning(part.span, message)
                    .help("declare the texture once for each sampler"),
            );
        }
        if let Kind::Texture(_, uses) = &mut part.kind {
            uses.retain(|&usage| usage != Use::Sampler);
        }
        part.operands.retain(|operand| !is_sampler(operand.ty));
        if part.kind == Kind::Construct && matches!(part.ty, Type::Opaque(_)) {
            *part = part.operands[0].take();
        }
    });
    for id in program.global_ids() {
        if is_sampler(program.variables[id].ty) {
            program.remove(Item::Variable(id));
        }
    }
    for id in program.function_ids() {
        program.functions[id]
            .parameters
            .retain(|&parameter| !is_sampler(program.variables[parameter].ty));
    }
}
