//! The little of SPIR-V's grammar that ordinary shaders need. The first wasm module goes by this,
//! since rspirv's whole grammar would be a twentieth of its download.

use crate::grammar::Kind;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

/// The numbers from here on are given to extensions.
const FIRST_EXTENSION_NUMBER: u32 = 4096;

/// Whether a capability is known to need no extension.
pub fn is_core(capability: Capability) -> bool {
    (capability as u32) < FIRST_EXTENSION_NUMBER && capability != Capability::Groups
}

/// The capability that a well-known opcode needs. It is `Shader` where any shader may use it.
pub fn capability_of(opcode: Op) -> Option<Capability> {
    let is_in = |first: Op, last: Op| (first..=last).contains(&opcode);
    if is_in(Op::ImageQuerySizeLod, Op::ImageQuerySamples) {
        Some(Capability::ImageQuery)
    } else if is_in(Op::DPdxFine, Op::FwidthCoarse) {
        Some(Capability::DerivativeControl)
    } else if matches!(opcode, Op::Undef | Op::Image | Op::QuantizeToF16) {
        Some(Capability::Shader)
    } else {
        None
    }
}

/// Whether an enumerant is known to need nothing but `Shader`, in SPIR-V 1.3 or later.
pub fn needs_nothing(kind: Kind, value: u32) -> bool {
    use {BuiltIn as B, Decoration as D, StorageClass as S};
    let is_in = |first: u32, last: u32| (first..=last).contains(&value);
    match kind {
        // A vertex, a fragment or a compute shader.
        Kind::ExecutionModel => matches!(value, 0 | 4 | 5),
        Kind::ExecutionMode => {
            is_in(
                ExecutionMode::PixelCenterInteger as u32,
                ExecutionMode::EarlyFragmentTests as u32,
            ) || is_in(
                ExecutionMode::DepthReplacing as u32,
                ExecutionMode::LocalSize as u32,
            )
        }
        Kind::StorageClass => value <= S::Function as u32 || value == S::StorageBuffer as u32,
        Kind::Decoration => {
            value <= D::GLSLPacked as u32
                || is_in(D::BuiltIn as u32, D::Flat as u32)
                || is_in(D::Invariant as u32, D::Volatile as u32)
                || is_in(D::Coherent as u32, D::NonReadable as u32)
                || is_in(D::Location as u32, D::Offset as u32)
                || value == D::Centroid as u32
                || value == D::NoContraction as u32
        }
        Kind::BuiltIn => {
            value == B::Position as u32
                || is_in(B::FragCoord as u32, B::FrontFacing as u32)
                || is_in(B::FragDepth as u32, B::LocalInvocationIndex as u32)
                || is_in(B::VertexIndex as u32, B::InstanceIndex as u32)
        }
        // The format of a sampled image is unknown.
        Kind::ImageFormat => value == 0,
        // A bias, a level, gradients or a constant offset.
        Kind::ImageOperands => matches!(value, 1 | 2 | 4 | 8),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grammar;
    use rspirv::dr::Operand;

    fn is_met_by(choices: &[Capability], own: Capability) -> bool {
        let implied = (own == Capability::Shader).then_some(Capability::Matrix);
        let suits = |choice: &Capability| *choice == own || Some(*choice) == implied;
        choices.iter().any(suits) || (choices.is_empty() && own == Capability::Shader)
    }

    #[test]
    fn the_whole_grammar_agrees() {
        for entry in rspirv::grammar::INSTRUCTION_TABLE.iter() {
            if let Some(own) = capability_of(entry.opcode) {
                assert!(is_met_by(entry.capabilities, own), "{}", entry.opname);
                assert!(entry.extensions.is_empty(), "{}", entry.opname);
            }
        }
        for value in 0..FIRST_EXTENSION_NUMBER {
            if let Some(capability) = Capability::from_u32(value).filter(|&found| is_core(found)) {
                let extensions = Operand::Capability(capability).required_extensions();
                assert!(extensions.is_empty(), "{capability:?}");
            }
            for kind in [
                Kind::ExecutionModel,
                Kind::ExecutionMode,
                Kind::StorageClass,
                Kind::Decoration,
                Kind::BuiltIn,
                Kind::ImageFormat,
                Kind::ImageOperands,
            ] {
                let operand = grammar::operand_of(kind, value);
                let Some(operand) = operand.filter(|_| needs_nothing(kind, value)) else {
                    continue;
                };
                let needed = operand.required_capabilities();
                assert!(is_met_by(&needed, Capability::Shader), "{operand:?}");
                let is_core_now = operand == Operand::StorageClass(StorageClass::StorageBuffer);
                assert!(
                    is_core_now || operand.required_extensions().is_empty(),
                    "{operand:?}"
                );
            }
        }
    }
}
