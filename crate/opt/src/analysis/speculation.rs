//! Speculation: which instructions may run where the source would not have run them, such as in
//! front of the branch or loop that they were in.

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

/// Whether the instruction is timeless, and also harmless and cheap when it runs needlessly. A
/// branch may be what guards an index or a divisor, or what saves a texture read.
pub fn can_speculate(module: &Module, inst: Inst) -> bool {
    if !is_timeless(module, inst) {
        return false;
    }
    let data = &module[inst];
    match data.op {
        Op::Div | Op::Mod | Op::Rem => is_safe_divisor(module, data.operands[1]),
        Op::Access => are_constant(module, &data.operands[1..]),
        Op::Load => has_constant_address(module, data.operands[0]),
        Op::ExtractLane | Op::InsertLane | Op::TexelPointer | Op::FromHandle => false,
        _ => !data
            .operands
            .first()
            .is_some_and(|&first| is_image(module, first)),
    }
}

fn are_constant(module: &Module, values: &[Value]) -> bool {
    values.iter().all(|&value| module.is_constant(value))
}

fn is_image(module: &Module, value: Value) -> bool {
    // The shape is asked for first, as that needs no look-up.
    let ty = module.ty(value);
    ty.shape().is_none() && module.types.as_image(ty).is_some()
}

/// SPIR-V lets anything happen when an integer is divided by 0, or the lowest integer by -1. So an
/// integer divisor must be a positive constant.
fn is_safe_divisor(module: &Module, divisor: Value) -> bool {
    match module.ty(divisor).scalar() {
        Some(scalar) if scalar.is_integer() => {
            let lanes = module.as_constant(divisor);
            lanes.is_some_and(|lanes| lanes.iter().all(|&lane| scalar.decode(lane) > 0.0))
        }
        _ => true,
    }
}

/// Whether every index on the way to the pointer is constant. An element of an array of resources
/// never counts: it may be unbound, and a branch may be what keeps it from being read.
fn has_constant_address(module: &Module, mut pointer: Value) -> bool {
    while let Some(access) = module.made_by(pointer, Op::Access) {
        let is_resource = module.storage_class(pointer) == Some(StorageClass::UniformConstant);
        if is_resource || !are_constant(module, &access.operands[1..]) {
            return false;
        }
        pointer = access.operands[0];
    }
    true
}
