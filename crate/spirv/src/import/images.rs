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
        use spirv::Op::*;
        let (op, third) = match opcode {
            ImageSampleImplicitLod | ImageSampleProjImplicitLod => (Op::Sample, None),
            ImageSampleExplicitLod | ImageSampleProjExplicitLod => (Op::SampleLevel, None),
            ImageSampleDrefImplicitLod | ImageSampleProjDrefImplicitLod => {
                (Op::Sample, Some(Role::Reference))
            }
            ImageSampleDrefExplicitLod | ImageSampleProjDrefExplicitLod => {
                (Op::SampleLevel, Some(Role::Reference))
            }
            ImageGather => (Op::Gather, Some(Role::Component)),
            ImageDrefGather => (Op::Gather, Some(Role::Reference)),
            ImageFetch => (Op::Fetch, None),
            ImageRead => (Op::ImageRead, None),
            _ => (Op::ImageWrite, None),
        };
        let mut plan = Plan::new(op, &self.operand_values(operands)?);
        let mask = ImageOperands::from_bits_retain(
            operands
                .iter()
                .find(|operand| !operand.is_id())
                .map_or(0, |mask| mask.word()),
        );
        let known = FLAGS
            .iter()
            .fold(self.implied_flags(plan.operands[0]), |known, (flag, _)| {
                known | *flag
            });
        if !known.contains(mask) {
            return Ok(None);
        }
        let flagged = FLAGS
            .iter()
            .filter(|(flag, _)| mask.contains(*flag))
            .flat_map(|(_, roles)| roles.iter().copied());
        let roles: Vec<Role> = third.into_iter().chain(flagged).collect();
        let first_optional = plan.operands.len() - roles.len();
        let mut optional: Vec<(Role, Value)> = roles
            .into_iter()
            .zip(plan.operands.drain(first_optional..))
            .collect();
        optional.sort_by_key(|(role, _)| *role);
        plan.operands
            .extend(optional.iter().map(|(_, value)| *value));
        plan.detail = Detail::Roles(optional.iter().map(|(role, _)| *role).collect());
        let is_projective =
            (ImageSampleProjImplicitLod..=ImageSampleProjDrefExplicitLod).contains(&opcode);
        Ok(if is_projective {
            self.project(plan, third.is_some())
        } else {
            Some(plan)
        })
    }

    /// The flag for extending texels that only repeats what the image's type says.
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

    /// Divides the coordinate, and the depth to compare with, by the lane after the coordinate's axes.
    fn project(&mut self, mut plan: Plan, has_reference: bool) -> Option<Plan> {
        let axes = self
            .module
            .types
            .as_image(self.module.ty(plan.operands[0]))?
            .axes();
        self.module
            .ty(plan.operands[1])
            .lanes()
            .filter(|&lanes| lanes > axes)?;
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
