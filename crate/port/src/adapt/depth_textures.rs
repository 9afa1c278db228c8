//! Makes a depth texture of each texture that is compared with. In HLSL and in Vulkan's GLSL, only
//! the sampler says so.
//!
//! ```text
//! Texture2D shadows; … shadows.SampleCmp(…)    =>    var shadows: texture_depth_2d;
//! ```

use crate::program::{Expression, Kind, Program, number};
use crate::{Language, Options};
use rustc_hash::FxHashSet;
use shaderscope_ir::{Role, Scalar};
use shaderscope_tree::VariableId;
use shaderscope_tree::intrinsic::{ImageAccess, Use};
use shaderscope_tree::types::{Image, Opaque, Type};

pub fn run(program: &mut Program, _: &Options) {
    if program.from == Language::Hlsl && program.to == Language::Hlsl {
        return;
    }
    let mut changed = FxHashSet::default();
    for id in compared(program) {
        if let Type::Opaque(Opaque::Texture(image)) = program.variables[id].ty
            && !image.is_shadow
        {
            program.variables[id].ty = Type::Opaque(Opaque::Texture(Image {
                is_shadow: true,
                ..image
            }));
            changed.insert(id);
        }
    }
    if changed.is_empty() {
        return;
    }
    let is_changed = |part: &Expression| part.variable().is_some_and(|id| changed.contains(&id));
    program.rewrite(|program, part| match &part.kind {
        &Kind::Variable(id) if is_changed(part) => part.ty = program.variables[id].ty,
        // A depth is one number, which the source has as the red of a colour.
        Kind::Texture(ImageAccess::Sample | ImageAccess::Fetch, _)
            if is_changed(&part.operands[0]) && part.lanes() == 4 =>
        {
            let (ty, mut depth) = (part.ty, part.take());
            depth.ty = Type::FLOAT;
            let rest = [0.0, 0.0, 1.0].map(|each| number(Scalar::Float, each));
            let parts = [depth].into_iter().chain(rest).collect();
            part.replace(Expression::construct(ty, parts));
        }
        Kind::Swizzle(lanes, _) if lanes == &[0] && is_widened_depth(&part.operands[0]) => {
            *part = part.operands[0].operands[0].take();
        }
        _ => {}
    });
}

fn is_widened_depth(color: &Expression) -> bool {
    let (Kind::Construct, [depth, rest @ ..]) = (&color.kind, &color.operands[..]) else {
        return false;
    };
    matches!(depth.kind, Kind::Texture(..))
        && depth.ty == Type::FLOAT
        && color.is_float()
        && rest.iter().all(Expression::is_number)
}

/// The textures that are compared with, and all that stand for them in calls.
fn compared(program: &Program) -> FxHashSet<VariableId> {
    let mut pending = Vec::new();
    let mut passed = Vec::new();
    program.each_expression(&mut |part| match (&part.kind, part.ty) {
        (Kind::Texture(_, uses), _) if uses.contains(&Use::Role(Role::Reference)) => {
            pending.extend(part.operands[0].variable());
        }
        (Kind::Construct, Type::Opaque(Opaque::Combined(image))) if image.is_shadow => {
            pending.extend(part.operands[0].variable());
        }
        (&Kind::Call(callee), _) => {
            let parameters = &program.functions[callee].parameters;
            for (&parameter, argument) in parameters.iter().zip(&part.operands) {
                if let (Type::Opaque(_), Some(id)) = (argument.ty, argument.variable()) {
                    passed.extend([(parameter, id), (id, parameter)]);
                }
            }
        }
        _ => {}
    });
    let mut found = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            let partners = passed.iter().filter(|(one, _)| *one == id);
            pending.extend(partners.map(|&(_, other)| other));
        }
    }
    found
}
