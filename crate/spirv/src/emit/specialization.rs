//! Specialization constants, and what is computed from them outside functions.

use super::constants::literal;
use super::{Emitter, Id, Words};
use crate::grammar::can_specialize;
use rspirv::spirv;
use shaderscope_ir::{Op, Scalar, Type, Value};

impl Emitter<'_> {
    /// Declares a specialization constant with this default.
    pub fn specialization(&mut self, default: Value, ty: Id) -> Id {
        let bits = self
            .module
            .as_constant(default)
            .map_or(0, |components| components[0]);
        match self.module.ty(default).scalar().unwrap_or(Scalar::Uint) {
            Scalar::Bool if bits == 0 => self.compute(spirv::Op::SpecConstantFalse, ty, &[]),
            Scalar::Bool => self.compute(spirv::Op::SpecConstantTrue, ty, &[]),
            scalar => self.compute(spirv::Op::SpecConstant, ty, &literal(scalar, bits)),
        }
    }

    /// Writes an operation outside any function, which the driver works out once the specialization
    /// constants are set.
    pub fn specialized(&mut self, opcode: spirv::Op, ty: Id, operands: &[u32]) -> Id {
        if !can_specialize(opcode) {
            let name = self
                .inst
                .map_or(Op::Opaque, |inst| self.module[inst].op)
                .name();
            let message = format!(
                "SPIR-V cannot compute `{name}` of these specialization constants \
                 outside a function"
            );
            self.fail(message);
        }
        let operands: Words = [opcode as u32]
            .into_iter()
            .chain(operands.iter().copied())
            .collect();
        self.compute(spirv::Op::SpecConstantOp, ty, &operands)
    }

    /// Writes an `OpSpecConstantComposite`. Unlike `OpCompositeConstruct` it cannot make a vector
    /// from smaller vectors, so those are taken apart first.
    pub fn specialized_composite(&mut self, parts: &[Value], result: Type) -> Id {
        let mut operands = Words::new();
        for &part in parts {
            let id = self.value(part);
            match self.module.ty(part).shape() {
                Some(shape) if shape.is_vector() && result.is_vector() => {
                    let lane = self.type_id(shape.scalar.into());
                    for index in 0..u32::from(shape.rows) {
                        operands.push(self.specialized(
                            spirv::Op::CompositeExtract,
                            lane,
                            &[id, index],
                        ));
                    }
                }
                _ => operands.push(id),
            }
        }
        let ty = self.type_id(result);
        self.compute(spirv::Op::SpecConstantComposite, ty, &operands)
    }
}
