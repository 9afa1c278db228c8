//! Instructions that have no row of their own, but are a few rows put together. Spelled out, they can be optimized,
//! interpreted and taken to WebGPU, which an opaque instruction cannot.

use super::{Importer, Outcome};
use crate::binary::{Instruction, Operand};
use rspirv::spirv::{self, GlslStd450Op};
use shaderscope_ir::{Op, Opcode, Scalar, Type, Value, Values};

/// A larger struct or array is copied by the one opaque instruction.
const LARGEST_COPY: usize = 256;

impl Importer<'_> {
    /// The instruction's result; `None` if it is not one of these, or has types that the rows do not take.
    pub fn expansion(
        &mut self,
        instruction: &Instruction,
        opcode: Opcode,
        operands: &[Operand],
    ) -> Outcome<Option<Value>> {
        use {GlslStd450Op::*, spirv::Op::*};
        let expand = match opcode {
            Opcode::Core(CopyObject | CopyLogical) => Self::copy,
            Opcode::Core(
                FOrdNotEqual
                | FUnordEqual
                | FUnordLessThan
                | FUnordLessThanEqual
                | FUnordGreaterThan
                | FUnordGreaterThanEqual,
            ) => Self::comparison,
            Opcode::Core(IAddCarry | ISubBorrow | UMulExtended | SMulExtended) => {
                Self::extended_arithmetic
            }
            Opcode::Glsl(Modf | ModfStruct | Frexp | FrexpStruct) => Self::split_float,
            _ => return Ok(None),
        };
        let (result, operands) = (
            self.result_type(instruction)?,
            self.operand_values(operands)?,
        );
        Ok(expand(self, opcode, &operands, result))
    }

    fn copy(&mut self, _: Opcode, operands: &[Value], result: Type) -> Option<Value> {
        let is_small_data =
            |ty| self.module.types.components(ty) <= LARGEST_COPY && self.module.types.is_data(ty);
        let ty = self.module.ty(operands[0]);
        (ty == result || is_small_data(ty)).then(|| self.copy_parts(operands[0], result))?
    }

    /// Types that differ only in their layout have the same parts.
    fn copy_parts(&mut self, value: Value, to: Type) -> Option<Value> {
        let (from, types) = (self.module.ty(value), &self.module.types);
        if from == to {
            return Some(value);
        }
        let count = types
            .part_count(from)
            .filter(|&count| types.part_count(to) == Some(count) && types.components(to) > 0)?;
        let copy_part = |index| {
            let part = self.builder().extract(value, &[index]);
            self.copy_parts(part, self.module.types.part(to, index)?)
        };
        let parts: Values = (0..count).map(copy_part).collect::<Option<_>>()?;
        Some(self.builder().construct(to, &parts))
    }

    /// An unordered comparison is true for NaN, and so is the opposite of an ordered one.
    fn comparison(&mut self, opcode: Opcode, operands: &[Value], result: Type) -> Option<Value> {
        use spirv::Op::*;
        self.are_lanes_of(operands, Scalar::is_float)?;
        let (Opcode::Core(opcode), builder) = (opcode, &mut self.builder()) else {
            return None;
        };
        let ordered = match opcode {
            FUnordLessThan => builder.op(Op::Ge, operands),
            FUnordLessThanEqual => builder.op(Op::Gt, operands),
            FUnordGreaterThan => builder.op(Op::Le, operands),
            FUnordGreaterThanEqual => builder.op(Op::Lt, operands),
            _ => {
                let either_way = [builder.op(Op::Lt, operands), builder.op(Op::Gt, operands)];
                builder.op(Op::Or, &either_way)
            }
        };
        Some(if opcode == FOrdNotEqual || builder.ty(ordered) != result {
            ordered
        } else {
            builder.op(Op::Not, &[ordered])
        })
    }

    fn extended_arithmetic(
        &mut self,
        opcode: Opcode,
        operands: &[Value],
        result: Type,
    ) -> Option<Value> {
        let is_signed = opcode == Opcode::Core(spirv::Op::SMulExtended);
        self.are_lanes_of(operands, |scalar| scalar == Scalar::integer(32, is_signed))?;
        let (builder, [first, second]) = (&mut self.builder(), [operands[0], operands[1]]);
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
        let (number, pointer) = (operands.get(..1)?, operands.get(1).copied());
        self.are_lanes_of(number, Scalar::is_float)?;
        let types = &self.module.types;
        let second_scalar = pointer
            .map_or(types.part(result, 1), |pointer| {
                types.pointee(self.module.ty(pointer))
            })?
            .scalar()?;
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

    /// `Some` if the values are scalars or vectors of one type, made of a scalar that `accepts` takes.
    fn are_lanes_of(&self, values: &[Value], accepts: impl Fn(Scalar) -> bool) -> Option<()> {
        let ty = self.module.ty(*values.first()?);
        (ty.lanes().is_some()
            && accepts(ty.scalar()?)
            && values.iter().all(|&value| self.module.ty(value) == ty))
        .then_some(())
    }
}
