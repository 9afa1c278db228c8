//! Which instructions may run where the source would not have run them.

use super::is_read_only;
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Detail, Effect, Inst, Module, Op, Value};

/// Whether the result is the same wherever the instruction runs, given the same operands.
pub fn is_timeless(module: &Module, inst: Inst) -> bool {
    let data = &module[inst];
    match data.op {
        Op::Load => data.detail == Detail::None && is_read_only(module, data.operands[0]),
        op => op.effect() == Effect::Pure,
    }
}

/// Whether the instruction is timeless, and also harmless and cheap when a branch was there to prevent it.
pub fn can_speculate(module: &Module, inst: Inst) -> bool {
    let data = &module[inst];
    let is_resource = |&value: &Value| {
        module.ty(value).shape().is_none() && module.types.as_image(module.ty(value)).is_some()
    };
    is_timeless(module, inst)
        && match data.op {
            Op::Div | Op::Mod | Op::Rem => is_safe_divisor(module, data.operands[1]),
            Op::Access => data.operands[1..]
                .iter()
                .all(|&index| module.is_constant(index)),
            Op::Load => has_constant_address(module, data.operands[0]),
            Op::ExtractLane | Op::InsertLane | Op::TexelPointer | Op::FromHandle => false,
            _ => !data.operands.first().is_some_and(is_resource),
        }
}

/// SPIR-V lets anything happen when an integer is divided by 0, or the lowest by -1.
fn is_safe_divisor(module: &Module, divisor: Value) -> bool {
    let Some(scalar) = module
        .ty(divisor)
        .scalar()
        .filter(|scalar| scalar.is_integer())
    else {
        return true;
    };
    module
        .as_constant(divisor)
        .is_some_and(|lanes| lanes.iter().all(|&lane| scalar.decode(lane) > 0.0))
}

/// One of an array of resources may be unbound, and the branch may have been what kept it from being read.
fn has_constant_address(module: &Module, mut pointer: Value) -> bool {
    while let Some(access) = module.made_by(pointer, Op::Access) {
        let is_resource = module.storage_class(pointer) == Some(StorageClass::UniformConstant);
        if is_resource
            || !access.operands[1..]
                .iter()
                .all(|&index| module.is_constant(index))
        {
            return false;
        }
        pointer = access.operands[0];
    }
    true
}
