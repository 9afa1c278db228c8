//! GLSL has no short way to say "all zeros", so naga spells out every element for each array that starts as zero.
//! Here each large type gets one named constant of zeros, made from those of its parts.

use crate::constants::MOST_TERMS;
use naga::{AddressSpace, ArraySize, Constant, Expression, Handle, Module, Span, Type, TypeInner};

pub fn name_large(module: &mut Module) {
    let mut zeros = Zeros {
        terms: count_terms(module),
        known: vec![None; module.types.len()],
    };
    for variable in module
        .global_variables
        .iter()
        .map(|(variable, _)| variable)
        .collect::<Vec<_>>()
    {
        let global = &module.global_variables[variable];
        if global.space == AddressSpace::Private
            && global.init.is_none()
            && zeros.is_large(global.ty)
        {
            let zero = zeros.expression(module, global.ty);
            module.global_variables[variable].init = Some(zero);
        }
    }
    let mut functions = module.functions.take();
    for (_, function) in functions.iter_mut() {
        for (_, expression) in function.expressions.iter_mut() {
            let zero_of = match *expression {
                Expression::ZeroValue(ty) => Some(ty),
                Expression::Constant(constant) => {
                    match module.global_expressions[module.constants[constant].init] {
                        Expression::ZeroValue(ty) => Some(ty),
                        _ => None,
                    }
                }
                _ => None,
            };
            if let Some(ty) = zero_of.filter(|&ty| zeros.is_large(ty)) {
                *expression = Expression::Constant(zeros.constant(module, ty));
            }
        }
        for (_, local) in function.local_variables.iter_mut() {
            if local.init.is_none() && zeros.is_large(local.ty) {
                let zero = Expression::Constant(zeros.constant(module, local.ty));
                local.init = Some(function.expressions.append(zero, Span::UNDEFINED));
            }
        }
    }
    module.functions = functions;
}

/// For each type, the terms that spell out its zero.
fn count_terms(module: &Module) -> Vec<usize> {
    let mut terms: Vec<usize> = Vec::new();
    for (_, ty) in module.types.iter() {
        let parts =
            parts_of(&ty.inner).map(|(part, count)| terms[part.index()].saturating_mul(count));
        terms.push(parts.fold(1, usize::saturating_add));
    }
    terms
}

/// The types of the elements or members, each with how many there are in a row.
fn parts_of(ty: &TypeInner) -> impl Iterator<Item = (Handle<Type>, usize)> + use<> {
    let parts = match *ty {
        TypeInner::Array {
            base,
            size: ArraySize::Constant(count),
            ..
        } => vec![(base, count.get() as usize)],
        TypeInner::Struct { ref members, .. } => {
            members.iter().map(|member| (member.ty, 1)).collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter()
}

struct Zeros {
    terms: Vec<usize>,
    known: Vec<Option<Handle<Constant>>>,
}

impl Zeros {
    fn is_large(&self, ty: Handle<Type>) -> bool {
        self.terms[ty.index()] > MOST_TERMS
    }

    fn expression(&mut self, module: &mut Module, ty: Handle<Type>) -> Handle<Expression> {
        let zero = if self.is_large(ty) {
            Expression::Constant(self.constant(module, ty))
        } else {
            Expression::ZeroValue(ty)
        };
        module.global_expressions.append(zero, Span::UNDEFINED)
    }

    fn constant(&mut self, module: &mut Module, ty: Handle<Type>) -> Handle<Constant> {
        if let Some(known) = self.known[ty.index()] {
            return known;
        }
        let mut components = Vec::new();
        for (part, count) in parts_of(&module.types[ty].inner) {
            components.extend(std::iter::repeat_n(self.expression(module, part), count));
        }
        let init = module
            .global_expressions
            .append(Expression::Compose { ty, components }, Span::UNDEFINED);
        let constant = module.constants.append(
            Constant {
                name: Some("zeros".into()),
                ty,
                init,
            },
            Span::UNDEFINED,
        );
        self.known[ty.index()] = Some(constant);
        constant
    }
}
