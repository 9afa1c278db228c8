//! `integer_dot`, which is one of six instructions in SPIR-V.

use super::{Emitter, Words};
use rspirv::spirv::{Capability, Op, PackedVectorFormat};
use shaderscope_ir::{InstData, Scalar};

impl Emitter<'_> {
    /// Chooses the opcode by the operands' signs, and gives `operands` the form that it takes.
    pub fn integer_dot(&mut self, data: &InstData, operands: &mut Words) -> Op {
        let types = [0, 1].map(|index| self.module.ty(data.operands[index]));
        let signs = types.map(|ty| ty.scalar().is_some_and(Scalar::is_signed));
        let (plain, saturating) = match signs {
            [true, true] => (Op::SDot, Op::SDotAccSat),
            [false, false] => (Op::UDot, Op::UDotAccSat),
            _ => (Op::SUDot, Op::SUDotAccSat),
        };
        if signs == [false, true] {
            operands.swap(0, 1);
        }
        let inputs = match (types[0].lanes(), types[0].scalar().map(Scalar::width)) {
            (Some(1), _) => {
                operands.push(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
                Capability::DotProductInput4x8BitPacked
            }
            (Some(4), Some(8)) => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        };
        self.requirements.add(inputs);
        if data.operands.len() == 3 {
            saturating
        } else {
            plain
        }
    }
}
