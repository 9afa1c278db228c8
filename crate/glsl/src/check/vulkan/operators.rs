//! Operators on buffer references, and the way to those on cooperative matrices.
//!
//! A reference moves by whole blocks: `list + i` is `List(uint64_t(list) + i * size)`.

use crate::check::Checker;
use crate::profile::vulkan::REFERENCE_ARITHMETIC;
use crate::qualifiers::Qualifiers;
use crate::syntax::Identifier;
use shaderscope_ir::{Scalar, Span};
use shaderscope_tree::BinaryOperator::{self, Add, Divide, Multiply, Subtract};
use shaderscope_tree::types::layout::Rules;
use shaderscope_tree::types::{Pointer, StructId, Type};
use shaderscope_tree::{ExpressionId, ExpressionKind, Storage};

const ADDRESS: Type = Type::vector(Scalar::Uint64, 1);
const DISTANCE: Type = Type::vector(Scalar::Int64, 1);

impl Checker<'_> {
    fn is_any_integer(&self, expression: ExpressionId) -> bool {
        self.ty(expression)
            .shape()
            .is_some_and(|shape| shape.is_scalar() && shape.scalar.is_integer())
    }

    /// `None` leaves the operator to the ordinary rules.
    pub(in crate::check) fn later_binary(
        &mut self,
        operator: BinaryOperator,
        [left, right]: [ExpressionId; 2],
        span: Span,
    ) -> Option<ExpressionId> {
        let (id, reference, other) = match (operator, self.ty(left), self.ty(right)) {
            (_, Type::Cooperative(_), _) | (_, _, Type::Cooperative(_)) => {
                return self.cooperative_binary(operator, [left, right], span);
            }
            (Subtract, Type::Reference(id), Type::Reference(other)) if id == other => {
                (id, left, right)
            }
            (Add | Subtract, Type::Reference(id), _) if self.is_any_integer(right) => {
                (id, left, right)
            }
            (Add, _, Type::Reference(id)) if self.is_any_integer(left) => (id, right, left),
            _ => return None,
        };
        let Some(size) = self.block_size(id, span) else {
            return Some(self.poison(span));
        };
        let size = self.tree.add_literal(DISTANCE, &[size], span);
        let address = self.convert(reference, ADDRESS);
        if !self.is_any_integer(other) {
            let other = self.convert(other, ADDRESS);
            let bytes = self.binary(Subtract, span, [address, other], span);
            let bytes = self.convert(bytes, DISTANCE);
            return Some(self.binary(Divide, span, [bytes, size], span));
        }
        let blocks = self.convert(other, DISTANCE);
        let bytes = self.binary(Multiply, span, [blocks, size], span);
        let sides = if reference == left {
            [address, bytes]
        } else {
            [bytes, address]
        };
        let moved = self.binary(operator, span, sides, span);
        Some(self.convert(moved, Type::Reference(id)))
    }

    /// The bytes from one block to the next: up to the end of its last member, and then up to
    /// the reference's alignment.
    fn block_size(&mut self, id: StructId, span: Span) -> Option<u64> {
        if !self.require(
            REFERENCE_ARITHMETIC,
            "arithmetic on a buffer reference",
            span,
        ) {
            return None;
        }
        let types = &self.tree.types;
        let block = &types[id];
        if block
            .members
            .last()
            .is_none_or(|last| types.is_unsized(last.ty))
        {
            self.error(
                span,
                "this block has no fixed size, so its references have no arithmetic",
            );
            return None;
        }
        let rules = Rules::STD140.under(&block.block?.placement);
        let (places, _) = self.measurer.place_members(types, &block.members, rules);
        let end = places
            .iter()
            .map(|(offset, extent)| offset.saturating_add(extent.size))
            .max()?;
        end.checked_next_multiple_of(block.block?.reference_alignment?.into())
    }

    /// `None` leaves the index to the ordinary rules.
    pub(in crate::check) fn later_index(
        &mut self,
        base: ExpressionId,
        index: ExpressionId,
        span: Span,
    ) -> Option<ExpressionId> {
        let Some(matrix) = self.tree.types.as_cooperative(self.ty(base)) else {
            let is_reference =
                matches!(self.ty(base), Type::Reference(_)) && self.is_any_integer(index);
            return if is_reference {
                self.later_binary(Add, [base, index], span)
            } else {
                None
            };
        };
        if !self.ty(index).is_integer_scalar() {
            return Some(self.mismatch(index, Type::INT));
        }
        Some(self.add(
            ExpressionKind::Index(base, index),
            Type::vector(matrix.element, 1),
            span,
        ))
    }

    /// `a += b` as `a = a + b`. A pointer stands for `a`, so that its indexes are evaluated once.
    pub(in crate::check) fn assign_result(
        &mut self,
        operator: BinaryOperator,
        at: Span,
        [target, value]: [ExpressionId; 2],
        span: Span,
    ) -> ExpressionId {
        let ty = self.ty(target);
        let storage = self.storage_of(target).unwrap_or(Storage::Local);
        let pointer_type = self.tree.types.pointer(Pointer {
            pointee: ty,
            storage,
            can_write: true,
        });
        let name = Identifier {
            name: self.tree.names.intern("_target"),
            span: Span::NOWHERE,
        };
        let pointer = self.add_variable(name, pointer_type, Storage::Local, Qualifiers::default());
        self.tree.variables[pointer].initializer =
            Some(self.add(ExpressionKind::AddressOf(target), pointer_type, span));
        let used = self.variable_use(pointer, span);
        let target = self.add(ExpressionKind::Dereference(used), ty, self.span(target));
        let result = self.binary(operator, at, [target, value], span);
        let assignment = ExpressionKind::Assign {
            operator: None,
            target,
            value: self.coerce(result, ty),
            gives_old: false,
        };
        let assignment = self.add(assignment, ty, span);
        self.add(ExpressionKind::With(vec![pointer], assignment), ty, span)
    }
}
