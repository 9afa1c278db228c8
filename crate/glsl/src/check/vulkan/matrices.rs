//! `GL_KHR_cooperative_matrix`. Each constructor, operator and function is one SPIR-V instruction.

use super::Given;
use crate::builtins::FunctionRow;
use crate::check::Checker;
use crate::profile::words::Keyword;
use crate::qualifiers::{Qualifiers, Words};
use crate::syntax;
use shaderscope_ir::spirv::{self, CooperativeMatrixOperands, Scope};
use shaderscope_ir::{Builder, Kinds, Op, Opcode, Operand, Scalar, Span, Value, Values};
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::types::{Cooperative, Length, Type};
use shaderscope_tree::{BinaryOperator, ExpressionId, ExpressionKind, Storage, UnaryOperator};

/// The instruction that converts components, where one alone can.
fn conversion(from: Scalar, to: Scalar) -> Option<spirv::Op> {
    Some(match (from.is_float(), to.is_float()) {
        (true, true) => spirv::Op::FConvert,
        (true, false) if to.is_signed() => spirv::Op::ConvertFToS,
        (true, false) => spirv::Op::ConvertFToU,
        (false, true) if from.is_signed() => spirv::Op::ConvertSToF,
        (false, true) => spirv::Op::ConvertUToF,
        _ if from.width() == to.width() => spirv::Op::Bitcast,
        _ if from.is_signed() != to.is_signed() => return None,
        _ if from.is_signed() => spirv::Op::SConvert,
        _ => spirv::Op::UConvert,
    })
}

/// How many components each invocation has. SPIR-V asks that of the type.
fn length(builder: &mut Builder, arguments: &[Value], result: shaderscope_ir::Type) -> Values {
    let ty = vec![Operand::Type(builder.ty(arguments[0]))];
    let count = builder.opaque(
        spirv::Op::CooperativeMatrixLengthKHR,
        shaderscope_ir::Type::UINT,
        &[],
        ty,
    );
    count
        .into_iter()
        .map(|count| builder.bitcast(count, result))
        .collect()
}

impl Checker<'_> {
    fn matrix(&self, expression: ExpressionId) -> Option<Cooperative> {
        self.tree.types.as_cooperative(self.ty(expression))
    }

    pub(super) fn cooperative_type(
        &mut self,
        element: Scalar,
        arguments: &[syntax::ExpressionId],
        span: Span,
    ) -> Option<Type> {
        let &[scope, rows, columns, usage] = arguments else {
            self.error(
                span,
                "`coopmat` takes a type, a scope, rows, columns and a use",
            );
            return None;
        };
        let mut number = |written, range: std::ops::RangeInclusive<u32>, expected: &str| {
            let (expression, value) = self.constant_integer(written, "an argument of `coopmat`")?;
            match u32::try_from(value) {
                Ok(value) if range.contains(&value) => {
                    return Some(self.as_length(expression, value));
                }
                _ => self.error(self.span(expression), format!("expected {expected}")),
            }
            None
        };
        let matrix = Cooperative {
            element,
            scope: number(
                scope,
                Scope::Subgroup as u32..=Scope::Subgroup as u32,
                "`gl_ScopeSubgroup`",
            )?,
            rows: number(rows, 1..=u32::MAX, "a number of rows above zero")?,
            columns: number(columns, 1..=u32::MAX, "a number of columns above zero")?,
            usage: number(
                usage,
                0..=2,
                "`gl_MatrixUseA`, `gl_MatrixUseB` or `gl_MatrixUseAccumulator`",
            )?,
        };
        Some(self.tree.types.cooperative(matrix))
    }

    /// Whether a variable of this storage may have the type. Only an invocation's own memory holds
    /// matrices and ray queries.
    pub(in crate::check) fn may_hold(
        &self,
        storage: Storage,
        qualifiers: &Qualifiers,
        ty: Type,
    ) -> bool {
        let is_own = matches!(storage, Storage::Local | Storage::Private)
            && !qualifiers.words.has_any(Words::PASSED);
        is_own
            || !matches!(
                self.tree.types.innermost(ty),
                Type::Cooperative(_) | Type::RayQuery
            )
    }

    /// From one number for every component, or from a matrix that differs only in its numbers.
    pub(in crate::check) fn construct_cooperative(
        &mut self,
        ty: Type,
        arguments: &[ExpressionId],
        span: Span,
    ) -> ExpressionId {
        if let (Some(to), &[only]) = (self.tree.types.as_cooperative(ty), arguments) {
            if self.ty(only).shape().is_some_and(|shape| shape.is_scalar()) {
                let number = self.convert_scalars(only, to.element);
                return self.on_matrices(spirv::Op::CompositeConstruct, &[number], ty, span);
            }
            if let Some(from) = self.matrix(only)
                && (Cooperative {
                    element: to.element,
                    ..from
                }) == to
            {
                return self.convert_cooperative(only, from, to.element, span);
            }
        }
        let message = format!(
            "{} is made from one number, or from a matrix of its own size and use",
            self.quoted(ty)
        );
        self.fail_at(span, message)
    }

    fn convert_cooperative(
        &mut self,
        value: ExpressionId,
        from: Cooperative,
        element: Scalar,
        span: Span,
    ) -> ExpressionId {
        if from.element == element {
            return value;
        }
        let Some(opcode) = conversion(from.element, element) else {
            // The width changes first, and then the signedness.
            let resized = Scalar::integer(element.width(), from.element.is_signed());
            let value = self.convert_cooperative(value, from, resized, span);
            return self.convert_cooperative(
                value,
                Cooperative {
                    element: resized,
                    ..from
                },
                element,
                span,
            );
        };
        let ty = self.tree.types.cooperative(Cooperative { element, ..from });
        self.on_matrices(opcode, &[value], ty, span)
    }

    fn on_matrices(
        &mut self,
        opcode: spirv::Op,
        operands: &[ExpressionId],
        result: Type,
        span: Span,
    ) -> ExpressionId {
        let given: Vec<Given> = operands.iter().copied().map(Given::Value).collect();
        self.fitted_call(
            "coopmat",
            Intrinsic::Instruction(opcode),
            &given,
            result,
            span,
        )
    }

    /// `op` on each component, by the opcode that the operation table has for their kind.
    fn on_components(
        &mut self,
        op: Op,
        operands: &[ExpressionId],
        span: Span,
    ) -> Option<ExpressionId> {
        let Opcode::Core(opcode) = op.opcode(Some(self.matrix(operands[0])?.element))? else {
            return None;
        };
        Some(self.on_matrices(opcode, operands, self.ty(operands[0]), span))
    }

    pub(in crate::check) fn cooperative_unary(
        &mut self,
        operator: UnaryOperator,
        operand: ExpressionId,
        span: Span,
    ) -> Option<ExpressionId> {
        if operator != UnaryOperator::Negate {
            return None;
        }
        self.on_components(Op::Neg, &[operand], span)
    }

    pub(super) fn cooperative_binary(
        &mut self,
        operator: BinaryOperator,
        [left, right]: [ExpressionId; 2],
        span: Span,
    ) -> Option<ExpressionId> {
        let op = match operator {
            BinaryOperator::Add => Op::Add,
            BinaryOperator::Subtract => Op::Sub,
            BinaryOperator::Multiply => Op::Mul,
            BinaryOperator::Divide => Op::Div,
            _ => return None,
        };
        if self.ty(left) == self.ty(right) {
            return self.on_components(op, &[left, right], span);
        }
        let (matrix, factor) = if self.matrix(left).is_some() {
            (left, right)
        } else {
            (right, left)
        };
        let element = Type::vector(self.matrix(matrix)?.element, 1);
        if op != Op::Mul || self.cost(factor, element).is_none() {
            return None;
        }
        let operands = [matrix, self.convert(factor, element)];
        Some(self.on_matrices(
            spirv::Op::MatrixTimesScalar,
            &operands,
            self.ty(matrix),
            span,
        ))
    }

    pub(in crate::check) fn cooperative_length(
        &mut self,
        matrix: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        self.fitted_call(
            "length",
            Intrinsic::Action(length),
            &[Given::Value(matrix)],
            Type::INT,
            span,
        )
    }

    /// `coopMatLoad` or `coopMatStore`. `None` if the arguments do not fit.
    pub(super) fn transfer_cooperative(
        &mut self,
        row: &FunctionRow,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<ExpressionId> {
        let &[matrix, array, start, stride, layout] = arguments else {
            return None;
        };
        self.matrix(matrix)?;
        let element = self.tree.types.as_array(self.ty(array))?.element;
        element
            .shape()
            .filter(|shape| !shape.is_matrix() && Kinds::NUMBER.contains(shape.scalar))?;
        if !matches!(
            self.storage_of(array),
            Some(Storage::Buffer | Storage::Shared)
        ) {
            let message = format!("`{}` needs a `buffer` or `shared` array", row.name);
            return Some(self.fail_at(self.span(array), message));
        }
        let start = self.coerce(start, Type::UINT);
        let first = self.add(
            ExpressionKind::Index(array, start),
            element,
            self.span(array),
        );
        let layout = Given::Constant(self.coerce(layout, Type::INT));
        let stride = Given::Value(self.coerce(stride, Type::UINT));
        if row.name == "coopMatStore" {
            self.write(first);
            let given = [Given::Place(first), Given::Value(matrix), layout, stride];
            return Some(self.fitted_call(row.name, row.intrinsic, &given, Type::Void, span));
        }
        if self.is_qualified(array, Keyword::WriteOnly) {
            return Some(self.read(first));
        }
        let given = [Given::Place(first), layout, stride];
        let loaded = self.fitted_call(row.name, row.intrinsic, &given, self.ty(matrix), span);
        Some(self.assign_to(None, span, matrix, loaded, span))
    }

    /// `coopMatMulAdd`. `None` if the arguments do not fit.
    pub(super) fn multiply_cooperative(
        &mut self,
        row: &FunctionRow,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<ExpressionId> {
        let &[left, right, sum, ref flags @ ..] = arguments else {
            return None;
        };
        let [a, b, c] = [self.matrix(left)?, self.matrix(right)?, self.matrix(sum)?];
        // Only the host can tell whether specialized numbers agree.
        let differ =
            |pair| matches!(pair, (Length::Fixed(one), Length::Fixed(other)) if one != other);
        let [first, second, third] = [0, 1, 2].map(Length::Fixed);
        let pairs = [
            (a.rows, c.rows),
            (a.columns, b.rows),
            (b.columns, c.columns),
            (a.usage, first),
            (b.usage, second),
            (c.usage, third),
        ];
        if flags.len() > 1 || pairs.into_iter().any(differ) {
            return None;
        }
        let mut given = [left, right, sum].map(Given::Value).to_vec();
        for &flags in flags {
            let flags = self.coerce(flags, Type::INT);
            if self.literal_argument(flags).unwrap_or(0)
                & !CooperativeMatrixOperands::SATURATING_ACCUMULATION_KHR.bits()
                != 0
            {
                self.error(
                    self.span(flags),
                    "expected 0 or `gl_MatrixOperandsSaturatingAccumulation`",
                );
            }
            given.push(Given::Value(flags));
        }
        Some(self.fitted_call(row.name, row.intrinsic, &given, self.ty(sum), span))
    }
}
