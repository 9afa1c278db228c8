//! SPIR-V lets the opcode say whether integers are signed, where the IR lets the type say it. So an
//! operand or a result of the other signedness gets a `bitcast`.

use super::Importer;
use super::operations::Plan;
use shaderscope_ir::{Components, Kinds, Op, Scalar, Type, Value};

impl Importer<'_> {
    /// Casts the integer operands to the signedness that the opcode works in, and gives whether
    /// that is signed. `None` if the opcode is not one for integers.
    pub fn fit_signedness(&mut self, plan: &mut Plan, wanted: Type) -> Option<bool> {
        let first = self.module.ty(*plan.operands.first()?).scalar()?;
        if !first.is_integer() {
            return None;
        }
        let signed = match plan.kinds {
            Kinds::SIGNED => true,
            Kinds::UNSIGNED => false,
            Kinds::INTEGER => match wanted.scalar() {
                Some(scalar) if scalar.is_integer() => scalar.is_signed(),
                _ => first.is_signed(),
            },
            _ => return None,
        };
        // A shift's count, and a bit field's offset and width, may have either signedness.
        let count = match plan.op {
            Op::ShiftLeft | Op::ShiftRight | Op::BitFieldExtract => 1,
            Op::BitFieldInsert => 2,
            op if op.can_scan() => 1,
            _ => plan.operands.len(),
        };
        for operand in plan.operands.iter_mut().take(count) {
            *operand = self.cast_sign(*operand, signed);
        }
        Some(signed)
    }

    fn cast_sign(&mut self, value: Value, signed: bool) -> Value {
        let ty = with_sign(self.module.ty(value), signed);
        match self.module.as_constant(value).map(Components::from_slice) {
            Some(components) => self.module.constant(ty, &components),
            None => self.builder().bitcast(value, ty),
        }
    }
}

/// An integer type with this signedness. Other types stay as they are.
pub(super) fn with_sign(ty: Type, signed: bool) -> Type {
    match ty.scalar() {
        Some(scalar) if scalar.is_integer() => {
            ty.with_scalar(Scalar::integer(scalar.width(), signed))
        }
        _ => ty,
    }
}

/// Whether SPIR-V lets the result have another signedness than the IR gives it.
pub(super) fn may_change_sign(op: Op) -> bool {
    (op.is_lanewise() && op != Op::Select)
        || matches!(op, Op::ImageSize | Op::ImageLevels | Op::ImageSamples)
}
