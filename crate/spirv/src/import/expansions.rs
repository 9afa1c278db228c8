//! Instructions that have no row in the operation table, but can be spelled out with a few that
//! have. Then they can be optimized, interpreted and taken to WebGPU, which an opaque instruction
//! cannot.

use super::{Importer, Outcome};
use crate::binary::{Instruction, Operand};
use rspirv::spirv::{self, GlslStd450Op};
use shaderscope_ir::{Op, Opcode, Scalar, Type, Value, Values};

/// A larger struct or array is copied by the one opaque instruction.
const LARGEST_COPY: usize = 256;

impl Importer<'_> {
    /// Spells the instruction out, and gives its result. `None` if it is not one of these, or has
    /// types that the IR's operations do not take.
    pub fn expansion(
        &mut self,
        instruction: &Instruction,
        opcode: Opcode,
        operands: &[Operand],
    ) -> Outcome<Option<Value>> {
        let expand = match opcode {
            Opcode::Core(spirv::Op::CopyObject | spirv::Op::CopyLogical) => Self::copy,
            Opcode::Core(
                spirv::Op::FOrdNotEqual
                | spirv::Op::FUnordEqual
                | spirv::Op::FUnordLessThan
                | spirv::Op::FUnordLessThanEqual
                | spirv::Op::FUnordGreaterThan
                | spirv::Op::FUnordGreaterThanEqual,
            ) => Self::comparison,
            Opcode::Core(
                spirv::Op::IAddCarry
                | spirv::Op::ISubBorrow
                | spirv::Op::UMulExtended
                | spirv::Op::SMulExtended,
            ) => Self::extended_arithmetic,
            Opcode::Glsl(
                GlslStd450Op::Modf
                | GlslStd450Op::ModfStruct
                | GlslStd450Op::Frexp
                | GlslStd450Op::FrexpStruct,
            ) => Self::split_float,
            _ => return Ok(None),
        };
        let result = self.result_type(instruction)?;
        let operands = self.operand_values(operands)?;
        Ok(expand(self, opcode, &operands, result))
    }

    fn copy(&mut self, _: Opcode, operands: &[Value], result: Type) -> Option<Value> {
        let is_small_data =
            |ty| self.module.types.components(ty) <= LARGEST_COPY && self.module.types.is_data(ty);
        let ty = self.module.ty(operands[0]);
        if ty != result && !is_small_data(ty) {
            return None;
        }
        self.copy_parts(operands[0], result)
    }

    /// Takes a value apart, and puts it together again as a type that differs only in its layout.
    fn copy_parts(&mut self, value: Value, to: Type) -> Option<Value> {
        let from = self.module.ty(value);
        let types = &self.module.types;
        if from == to {
            return Some(value);
        }
        let count = types.part_count(from)?;
        if types.part_count(to) != Some(count) || types.components(to) == 0 {
            return None;
        }
        let mut parts = Values::new();
        for index in 0..count {
            let part = self.builder().extract(value, &[index]);
            parts.push(self.copy_parts(part, self.module.types.part(to, index)?)?);
        }
        Some(self.builder().construct(to, &parts))
    }

    /// An unordered comparison is true for NaN, so it is the negation of the opposite ordered one:
    /// an unordered `a < b` is `!(a >= b)`. An ordered `a != b` is `a < b || a > b`.
    fn comparison(&mut self, opcode: Opcode, operands: &[Value], result: Type) -> Option<Value> {
        if !self.are_lanes_of(operands, Scalar::is_float) {
            return None;
        }
        let Opcode::Core(opcode) = opcode else {
            return None;
        };
        let builder = &mut self.builder();
        let ordered = match opcode {
            spirv::Op::FUnordLessThan => builder.op(Op::Ge, operands),
            spirv::Op::FUnordLessThanEqual => builder.op(Op::Gt, operands),
            spirv::Op::FUnordGreaterThan => builder.op(Op::Le, operands),
            spirv::Op::FUnordGreaterThanEqual => builder.op(Op::Lt, operands),
            _ => {
                let either_way = [builder.op(Op::Lt, operands), builder.op(Op::Gt, operands)];
                builder.op(Op::Or, &either_way)
            }
        };
        Some(
            if opcode == spirv::Op::FOrdNotEqual || builder.ty(ordered) != result {
                ordered
            } else {
                builder.op(Op::Not, &[ordered])
            },
        )
    }

    /// A sum with its carry, a difference with its borrow, or a product with its high half.
    fn extended_arithmetic(
        &mut self,
        opcode: Opcode,
        operands: &[Value],
        result: Type,
    ) -> Option<Value> {
        let is_signed = opcode == Opcode::Core(spirv::Op::SMulExtended);
        if !self.are_lanes_of(operands, |scalar| scalar == Scalar::integer(32, is_signed)) {
            return None;
        }
        let builder = &mut self.builder();
        let first = operands[0];
        let second = operands[1];
        let (low, overflow) = match opcode {
            Opcode::Core(spirv::Op::IAddCarry) => {
                let sum = builder.op(Op::Add, operands);
                (sum, builder.op(Op::Lt, &[sum, first]))
            }
            Opcode::Core(spirv::Op::ISubBorrow) => (
                builder.op(Op::Sub, operands),
                builder.op(Op::Lt, &[first, second]),
            ),
            _ => (
                builder.op(Op::Mul, operands),
                builder.op(Op::MulHigh, operands),
            ),
        };
        let high = builder.convert(overflow, Scalar::integer(32, is_signed));
        Some(builder.construct(result, &[low, high]))
    }

    /// `modf` and `frexp`, which give their second half through a pointer or in a struct.
    fn split_float(&mut self, opcode: Opcode, operands: &[Value], result: Type) -> Option<Value> {
        let number = operands.get(..1)?;
        let pointer = operands.get(1).copied();
        if !self.are_lanes_of(number, Scalar::is_float) {
            return None;
        }
        let types = &self.module.types;
        let second_type = match pointer {
            Some(pointer) => types.pointee(self.module.ty(pointer))?,
            None => types.part(result, 1)?,
        };
        let second_scalar = second_type.scalar()?;
        let builder = &mut self.builder();
        let (first, second) = if matches!(
            opcode,
            Opcode::Glsl(GlslStd450Op::Modf | GlslStd450Op::ModfStruct)
        ) {
            let whole = builder.op(Op::Trunc, number);
            (builder.op(Op::Sub, &[number[0], whole]), whole)
        } else {
            (
                builder.op(Op::Significand, number),
                builder.op(Op::Exponent, number),
            )
        };
        let second = builder.convert(second, second_scalar);
        Some(match pointer {
            Some(pointer) => {
                builder.store(pointer, second);
                first
            }
            None => builder.construct(result, &[first, second]),
        })
    }

    /// Whether the values are scalars or vectors of one type, made of a scalar that `accepts`
    /// takes.
    fn are_lanes_of(&self, values: &[Value], accepts: impl Fn(Scalar) -> bool) -> bool {
        let Some(&first) = values.first() else {
            return false;
        };
        let ty = self.module.ty(first);
        ty.lanes().is_some()
            && ty.scalar().is_some_and(accepts)
            && values.iter().all(|&value| self.module.ty(value) == ty)
    }
}
