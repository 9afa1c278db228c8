//! Variables, and the other instructions that stand outside functions.

use super::{Emitter, Id, Words};
use rspirv::spirv::{self, StorageClass};
use shaderscope_ir::{ArrayLength, Detail, Inst, InstData, Operand, Type, TypeKind, Value};

/// The storage class of an instruction that makes a variable, be it a `var` or an opaque one.
pub(super) fn variable_class(emitter: &Emitter, data: &InstData) -> Option<StorageClass> {
    match &data.detail {
        Detail::Variable { .. } => emitter.module.storage_class(data.result()?),
        Detail::Opaque(opaque) if is_variable(opaque.opcode) => match opaque.operands.first()? {
            Operand::Literal(class) => StorageClass::from_u32(*class),
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn is_variable(opcode: spirv::Op) -> bool {
    matches!(opcode, spirv::Op::Variable | spirv::Op::UntypedVariableKHR)
}

impl Emitter<'_> {
    pub fn globals(&mut self) {
        let module = self.module;
        for &inst in &module[module.globals].insts {
            let data = &module[inst];
            if data.result().is_none_or(|result| self.values[result] == 0) {
                self.operation(inst);
            }
            if let Some(result) = data.result()
                && variable_class(self, data).is_some()
            {
                self.reach.add_variable(result);
            }
        }
    }

    /// Writes a global before its turn, because a type names it, as the length of an array can.
    pub fn global_out_of_turn(&mut self, inst: Inst, value: Value) -> Id {
        let interrupted = self.inst;
        self.operation(inst);
        self.inst = interrupted;
        self.values[value]
    }

    /// Writes a `var`. It starts afresh each time that it runs, but an `OpVariable` is initialized
    /// once for each call of its function. So in a loop, or where the first value is computed, a
    /// store gives it that value.
    pub fn variable(&mut self, data: &InstData, pointer: Value) -> Id {
        let module = self.module;
        let (class, pointee) = module
            .types
            .as_pointer(module.ty(pointer))
            .unwrap_or((StorageClass::Function, Type::VOID));
        let runs_once = !self.body.is_in_loop();
        let zeroed =
            matches!(data.detail, Detail::Variable { zeroed: true, .. }) && self.has_zero(pointee);
        // WGSL's variables start as zero anyway.
        let needs_zero = zeroed && !(self.for_naga() && runs_once);
        let (initial, is_constant) = match data.operands.first() {
            // The only initializer that workgroup memory may have is `OpConstantNull`.
            first if class == StorageClass::Workgroup && (first.is_some() || needs_zero) => {
                let ty = self.type_id(pointee);
                (
                    Some(self.shared(spirv::Op::ConstantNull, Some(ty), &[])),
                    true,
                )
            }
            Some(&value) if !module.is_undefined(value) => (
                Some(self.value(value)),
                module.is_constant(value) || self.function.is_none(),
            ),
            None if needs_zero => (Some(self.null(pointee)), true),
            _ => (None, false),
        };
        let (initializer, stored) = if is_constant && runs_once {
            (initial, None)
        } else {
            (None, initial)
        };
        let ty = self.type_id(module.ty(pointer));
        let mut operands = Words::from_slice(&[class as u32]);
        operands.extend(initializer);
        self.declare_operands_of(module.decorations(pointer));
        let id = self.compute(spirv::Op::Variable, ty, &operands);
        if let Some(stored) = stored {
            self.act(spirv::Op::Store, &[id, stored]);
        }
        self.requirements.variable(module, class, pointee);
        self.declare_aliasing(pointer, id);
        self.debug_variable(data, id);
        id
    }

    fn has_zero(&self, ty: Type) -> bool {
        match self.module.types.kind(ty) {
            TypeKind::Array {
                element,
                length: ArrayLength::Specialized(_),
                ..
            } => self.has_zero(element),
            _ => self.module.types.is_data(ty),
        }
    }
}
