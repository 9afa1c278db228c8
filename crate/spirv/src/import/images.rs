//! Image instructions, whose mask of optional operands becomes a list of roles.

use super::operations::Plan;
use super::{Importer, Outcome};
use crate::binary::Operand;
use rspirv::spirv::{self, ImageOperands};
use shaderscope_ir::{Detail, Op, Role, Value};

pub(super) fn has_optional_operands(opcode: spirv::Op) -> bool {
    (spirv::Op::ImageSampleImplicitLod..=spirv::Op::ImageWrite).contains(&opcode)
}

/// The roles of the operands that each flag brings, in the order of the flags' bits.
const FLAGS: [(ImageOperands, &[Role]); 9] = [
    (ImageOperands::BIAS, &[Role::Bias]),
    (ImageOperands::LOD, &[Role::Lod]),
    (ImageOperands::GRAD, &[Role::GradientX, Role::GradientY]),
    (ImageOperands::CONST_OFFSET, &[Role::Offset]),
    (ImageOperands::OFFSET, &[Role::Offset]),
    (ImageOperands::CONST_OFFSETS, &[Role::Offsets]),
    (ImageOperands::SAMPLE, &[Role::Sample]),
    (ImageOperands::MIN_LOD, &[Role::MinLod]),
    (ImageOperands::OFFSETS, &[Role::Offsets]),
];

impl Importer<'_> {
    /// `None` where the instruction has a flag that the IR has no role for.
    pub fn image_plan(&mut self, opcode: spirv::Op, operands: &[Operand]) -> Outcome<Option<Plan>> {
        // Some opcodes have a third fixed operand, after the image and the coordinate.
        let (op, third) = match opcode {
            spirv::Op::ImageSampleImplicitLod | spirv::Op::ImageSampleProjImplicitLod => {
                (Op::Sample, None)
            }
            spirv::Op::ImageSampleExplicitLod | spirv::Op::ImageSampleProjExplicitLod => {
                (Op::SampleLevel, None)
            }
            spirv::Op::ImageSampleDrefImplicitLod | spirv::Op::ImageSampleProjDrefImplicitLod => {
                (Op::Sample, Some(Role::Reference))
            }
            spirv::Op::ImageSampleDrefExplicitLod | spirv::Op::ImageSampleProjDrefExplicitLod => {
                (Op::SampleLevel, Some(Role::Reference))
            }
            spirv::Op::ImageGather => (Op::Gather, Some(Role::Component)),
            spirv::Op::ImageDrefGather => (Op::Gather, Some(Role::Reference)),
            spirv::Op::ImageFetch => (Op::Fetch, None),
            spirv::Op::ImageRead => (Op::ImageRead, None),
            _ => (Op::ImageWrite, None),
        };
        let mut plan = Plan::new(op, &self.operand_values(operands)?);
        let mask = operands.iter().find(|operand| !operand.is_id());
        let mask = ImageOperands::from_bits_retain(mask.map_or(0, |mask| mask.word()));
        let mut known = self.implied_flags(plan.operands[0]);
        for (flag, _) in FLAGS {
            known |= flag;
        }
        if !known.contains(mask) {
            return Ok(None);
        }
        let mut roles = Vec::from_iter(third);
        for (flag, flagged) in FLAGS {
            if mask.contains(flag) {
                roles.extend_from_slice(flagged);
            }
        }
        let first_optional = plan.operands.len() - roles.len();
        let mut optional: Vec<(Role, Value)> = roles
            .into_iter()
            .zip(plan.operands.drain(first_optional..))
            .collect();
        optional.sort_by_key(|(role, _)| *role);
        plan.operands
            .extend(optional.iter().map(|(_, value)| *value));
        plan.detail = Detail::Roles(optional.iter().map(|(role, _)| *role).collect());
        let is_projective = (spirv::Op::ImageSampleProjImplicitLod
            ..=spirv::Op::ImageSampleProjDrefExplicitLod)
            .contains(&opcode);
        Ok(if is_projective {
            self.project(plan, third.is_some())
        } else {
            Some(plan)
        })
    }

    /// The flag for sign or zero extension that only repeats what the image's type says, and so can
    /// be dropped.
    fn implied_flags(&self, image: Value) -> ImageOperands {
        match self
            .module
            .types
            .as_image(self.module.ty(image))
            .map(|image| image.texel)
        {
            Some(texel) if texel.is_signed() => ImageOperands::SIGN_EXTEND,
            Some(texel) if texel.is_integer() => ImageOperands::ZERO_EXTEND,
            _ => ImageOperands::NONE,
        }
    }

    /// Turns projective sampling into plain sampling: divides the coordinate, and the depth to
    /// compare with, by the lane that follows the coordinate's axes.
    fn project(&mut self, mut plan: Plan, has_reference: bool) -> Option<Plan> {
        let axes = self
            .module
            .types
            .as_image(self.module.ty(plan.operands[0]))?
            .axes();
        if self.module.ty(plan.operands[1]).lanes()? <= axes {
            return None;
        }
        let builder = &mut self.builder();
        let divisor = builder.extract(plan.operands[1], &[axes.into()]);
        let quotient = [
            builder.swizzle(plan.operands[1], &[0, 1, 2][..axes.into()]),
            builder.splat(divisor, axes),
        ];
        plan.operands[1] = builder.op(Op::Div, &quotient);
        if has_reference {
            plan.operands[2] = builder.op(Op::Div, &[plan.operands[2], divisor]);
        }
        Some(plan)
    }
}
