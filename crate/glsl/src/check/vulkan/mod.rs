//! The rules of Vulkan's later extensions. Only the complete build has them, so the rest of the
//! checker calls these under `IS_COMPLETE`.

mod calls;
mod matrices;
mod operators;
mod scopes;
mod stages;
mod tensors;

pub use stages::{LAYOUTS, read_as_mesh_primitive};

use super::Checker;
use super::convert::Cost;
use crate::profile::vulkan;
use crate::syntax::{self, Identifier};
use shaderscope_ir::{Scalar, Span};
use shaderscope_tree::intrinsic::{Intrinsic, Overload, Parameter, Use};
use shaderscope_tree::types::Type;
use shaderscope_tree::{ExpressionId, ExpressionKind};

/// An argument of a call whose overload is made to fit it.
#[derive(Clone, Copy)]
enum Given {
    Value(ExpressionId),
    Constant(ExpressionId),
    Place(ExpressionId),
}

impl Checker<'_> {
    /// A call of a built-in function that takes just these arguments.
    fn fitted_call(
        &mut self,
        name: &'static str,
        intrinsic: Intrinsic,
        given: &[Given],
        result: Type,
        span: Span,
    ) -> ExpressionId {
        let mut overload = Overload {
            name,
            intrinsic,
            result,
            parameters: Default::default(),
        };
        let mut arguments = shaderscope_tree::Arguments::new();
        for &each in given {
            let (argument, usage, is_constant) = match each {
                Given::Value(argument) => (argument, Use::Value, false),
                Given::Constant(argument) => (argument, Use::Value, true),
                Given::Place(argument) => (argument, Use::Place, false),
            };
            let ty = self.ty(argument);
            if ty == Type::Error {
                return self.poison(span);
            }
            if is_constant && self.tree[argument].constant.is_none() {
                let message = format!("this argument of `{name}` must be a constant expression");
                return self.fail_at(self.span(argument), message);
            }
            overload.parameters.push(Parameter {
                ty,
                usage,
                is_constant,
            });
            arguments.push(argument);
        }
        let id = self.tree.overloads.push(overload);
        self.add(ExpressionKind::BuiltIn(id, arguments), result, span)
    }

    /// The value of an argument that SPIR-V takes as a literal, so that not even a specialization
    /// constant will do.
    fn literal_argument(&mut self, argument: ExpressionId) -> Option<u32> {
        match self.tree.fixed_constant(argument) {
            Some(&[bits]) => return Some(bits as u32),
            _ if self.ty(argument) == Type::Error => {}
            _ => self.error(
                self.span(argument),
                "this must be a constant that cannot be specialized",
            ),
        }
        None
    }

    /// The implicit conversions that the sized types add. A number converts to any kind that has
    /// more bits, and an integer also to the unsigned one of its own width. The promotions are
    /// the nearest.
    pub(super) fn sized_cost(&self, from: Scalar, to: Scalar) -> Option<Cost> {
        let is_wider = to.width() > from.width();
        match (from, to) {
            (Scalar::Uint, Scalar::Int64) if self.has(vulkan::SIZED_TYPES) => Some(3),
            _ if from.width() >= 32 => None,
            (Scalar::Half, Scalar::Float) => Some(1),
            (_, Scalar::Double) => Some(7),
            (Scalar::Half, _) | (_, Scalar::Bool) => None,
            (_, Scalar::Half | Scalar::Float) => Some(6),
            (_, Scalar::Int) => Some(1),
            _ if is_wider || (to.width() == from.width() && from.is_signed()) => {
                Some(to.width().ilog2() as Cost - 1)
            }
            _ => None,
        }
    }

    /// A type that takes arguments. The first is always the kind of its numbers.
    pub(super) fn generic_type(
        &mut self,
        name: Identifier,
        arguments: &[syntax::ExpressionId],
    ) -> Type {
        let is_matrix = self.text(name.name) == "coopmat";
        let feature = if is_matrix {
            vulkan::COOPERATIVE_MATRICES
        } else {
            vulkan::TENSORS
        };
        if !self.require(feature, &format!("`{}`", self.text(name.name)), name.span) {
            return Type::Error;
        }
        let element = match self.spelled_type(arguments[0]).and_then(Type::shape) {
            Some(shape) if shape.is_scalar() && !(is_matrix && shape.scalar == Scalar::Bool) => {
                shape.scalar
            }
            _ => {
                let span = self.syntax.expressions[arguments[0]].span;
                self.error(span, "expected a type of one number, such as `float`");
                return Type::Error;
            }
        };
        let ty = if is_matrix {
            self.cooperative_type(element, &arguments[1..], name.span)
        } else {
            self.tensor_type(element, &arguments[1..], name.span)
        };
        ty.unwrap_or(Type::Error)
    }
}
