//! Image operations: their opcodes, and the mask that says which optional operands follow.

use super::{Emitter, Id, Words};
use crate::grammar::Kind;
use rspirv::spirv::{self, ImageOperands};
use shaderscope_ir::{Detail, Inst, InstData, Op, Role, Value, sort_by_ranks};

pub(super) fn makes_sampled_image(data: &InstData) -> bool {
    match &data.detail {
        Detail::Opaque(opaque) => opaque.opcode == spirv::Op::SampledImage,
        _ => data.op == Op::Combine,
    }
}

impl Emitter<'_> {
    /// Writes the instruction that makes a sampled image, at a use of it. SPIR-V wants an image
    /// paired with its sampler in the very block that uses the pair.
    pub fn sampled_image_here(&mut self, inst: Inst, value: Value) -> Id {
        if !makes_sampled_image(&self.module[inst]) {
            self.fail("internal error: a value is used before it is defined");
            return 0;
        }
        let user = self.inst.replace(inst);
        self.operation_here(&self.module[inst]);
        self.inst = user;
        self.body.sampled_images.push(value);
        self.values[value]
    }

    /// Gives the opcode, and rearranges `operands` for it: the fixed ones, then the mask, then the
    /// optional ones in the order of their bits.
    pub fn image_operation(&mut self, data: &InstData, operands: &mut Words) -> spirv::Op {
        let first_optional = operands.len() - data.roles().len();
        let mut optional: Vec<(ImageOperands, Id)> = Vec::new();
        let with_roles: Words = operands.drain(first_optional..).collect();
        for (index, id) in with_roles.into_iter().enumerate() {
            match self.flag_for(data.roles()[index], data.operands[first_optional + index]) {
                Some(flag) => optional.push((flag, id)),
                None => operands.push(id),
            }
        }
        if !optional.is_empty() {
            sort_by_ranks(&mut optional, |(flag, _)| [flag.bits()]);
            let mut mask = 0;
            for (flag, _) in &optional {
                self.requirements
                    .enumerant(Kind::ImageOperands, flag.bits());
                mask |= flag.bits();
            }
            operands.push(mask);
            operands.extend(optional.iter().map(|&(_, id)| id));
        }
        match (data.op, data.roles().contains(&Role::Reference)) {
            (Op::Sample, false) => spirv::Op::ImageSampleImplicitLod,
            (Op::Sample, true) => spirv::Op::ImageSampleDrefImplicitLod,
            (Op::SampleLevel, false) => spirv::Op::ImageSampleExplicitLod,
            (Op::SampleLevel, true) => spirv::Op::ImageSampleDrefExplicitLod,
            (Op::Gather, false) => spirv::Op::ImageGather,
            (Op::Gather, true) => spirv::Op::ImageDrefGather,
            (Op::Fetch, _) => spirv::Op::ImageFetch,
            (Op::ImageRead, _) => spirv::Op::ImageRead,
            (Op::ImageWrite, _) => spirv::Op::ImageWrite,
            _ if operands.len() == 1 => spirv::Op::ImageQuerySize,
            _ => spirv::Op::ImageQuerySizeLod,
        }
    }

    /// The bit of the mask that announces an operand; `None` for one that has a fixed place in its
    /// instruction.
    fn flag_for(&self, role: Role, operand: Value) -> Option<ImageOperands> {
        let module = self.module;
        let is_specialized = || {
            module
                .producer(operand)
                .is_some_and(|inst| module[module.globals].insts.contains(&inst))
        };
        let by_constancy = |constant, computed| {
            if module.is_constant(operand) || is_specialized() {
                constant
            } else {
                computed
            }
        };
        Some(match role {
            Role::Reference | Role::Component => return None,
            Role::Bias => ImageOperands::BIAS,
            Role::Lod => ImageOperands::LOD,
            Role::GradientX | Role::GradientY => ImageOperands::GRAD,
            Role::Offset => by_constancy(ImageOperands::CONST_OFFSET, ImageOperands::OFFSET),
            Role::Offsets => by_constancy(ImageOperands::CONST_OFFSETS, ImageOperands::OFFSETS),
            Role::Sample => ImageOperands::SAMPLE,
            Role::MinLod => ImageOperands::MIN_LOD,
        })
    }
}
