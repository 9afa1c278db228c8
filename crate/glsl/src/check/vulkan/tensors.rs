//! `GL_ARM_tensors`: resources that are arrays of several dimensions.

use super::Given;
use crate::builtins::FunctionRow;
use crate::check::Checker;
use crate::profile::words::Keyword;
use crate::syntax;
use shaderscope_ir::spirv::TensorOperands;
use shaderscope_ir::{Scalar, Span};
use shaderscope_tree::ExpressionId;
use shaderscope_tree::types::{Length, Opaque, Type};

impl Checker<'_> {
    pub(super) fn tensor_type(
        &mut self,
        element: Scalar,
        arguments: &[syntax::ExpressionId],
        span: Span,
    ) -> Option<Type> {
        let &[rank] = arguments else {
            self.error(span, "`tensorARM` takes a type and a number of dimensions");
            return None;
        };
        let (rank, _) = self.constant_integer(rank, "a number of dimensions")?;
        match u8::try_from(self.literal_argument(rank)?) {
            Ok(rank @ 1..) => return Some(Type::Opaque(Opaque::Tensor { element, rank })),
            _ => self.error(self.span(rank), "a tensor has from 1 to 255 dimensions"),
        }
        None
    }

    /// `None` if the arguments do not fit.
    pub(super) fn tensor_call(
        &mut self,
        row: &FunctionRow,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<ExpressionId> {
        let (&tensor, rest) = arguments.split_first()?;
        let Type::Opaque(Opaque::Tensor { element, rank }) = self.ty(tensor) else {
            return None;
        };
        let mut given = vec![Given::Value(tensor)];
        if row.name == "tensorSizeARM" {
            let &[dimension] = rest else { return None };
            let dimension = self.coerce(dimension, Type::UINT);
            if self.tree.integer(dimension) >= Some(rank.into()) {
                return Some(self.fail_at(
                    self.span(dimension),
                    format!("this tensor has only {rank} dimensions"),
                ));
            }
            given.push(Given::Constant(dimension));
            return Some(self.fitted_call(row.name, row.intrinsic, &given, Type::UINT, span));
        }
        let &[position, data, ref options @ ..] = rest else {
            return None;
        };
        let element = Type::vector(element, 1);
        let each = self
            .tree
            .types
            .as_array(self.ty(data))
            .map_or(self.ty(data), |array| array.element);
        if each != element
            || self.ty(position)
                != self
                    .tree
                    .types
                    .array(Type::UINT, Length::Fixed(rank.into()))
        {
            return None;
        }
        let writes = row.name == "tensorWriteARM";
        let forbidding = if writes {
            Keyword::ReadOnly
        } else {
            Keyword::WriteOnly
        };
        if self.is_qualified(tensor, forbidding) {
            return Some(self.fail_at(
                self.span(tensor),
                format!("this tensor is `{}`", forbidding.text()),
            ));
        }
        given.push(Given::Value(position));
        if writes {
            given.push(Given::Value(data));
        }
        given.extend(self.tensor_options(options, element, writes)?);
        if writes {
            return Some(self.fitted_call(row.name, row.intrinsic, &given, Type::Void, span));
        }
        let read = self.fitted_call(row.name, row.intrinsic, &given, self.ty(data), span);
        Some(self.assign_to(None, span, data, read, span))
    }

    /// The flags, and the value that a read outside the tensor gives if they ask for one.
    fn tensor_options(
        &mut self,
        options: &[ExpressionId],
        element: Type,
        writes: bool,
    ) -> Option<Vec<Given>> {
        let Some((&flags, outside)) = options.split_first() else {
            return Some(Vec::new());
        };
        let flags = self.coerce(flags, Type::UINT);
        let set = TensorOperands::from_bits_retain(self.literal_argument(flags)?);
        let needs_value = set.contains(TensorOperands::OUT_OF_BOUNDS_VALUE_ARM);
        let known = TensorOperands::NONTEMPORAL_ARM | TensorOperands::OUT_OF_BOUNDS_VALUE_ARM;
        match *outside {
            _ if !known.contains(set) => None,
            [] if !needs_value => Some(vec![Given::Value(flags)]),
            [value] if needs_value && !writes => Some(vec![
                Given::Value(flags),
                Given::Constant(self.coerce(value, element)),
            ]),
            _ => None,
        }
    }
}
