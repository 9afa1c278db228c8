//! The capabilities of numbers that have fewer than 32 bits.
//!
//! Many GPUs can keep such numbers in buffers, and cannot compute with them. So SPIR-V has
//! capabilities for each kind of memory, and others for arithmetic. A module does without the
//! latter if it only loads the numbers, changes their width, and stores them.

use rspirv::spirv::{Capability, StorageClass};
use rustc_hash::FxHashSet;
use shaderscope_ir::{Detail, InstData, Module, Op, Operand, Scalar, Type, TypeKind, Value};
use std::collections::BTreeSet;

/// What it takes to keep numbers of 8 bits, and of 16, in this kind of memory.
pub fn storage_capabilities(class: StorageClass) -> Option<(Capability, Capability)> {
    Some(match class {
        StorageClass::Uniform => (
            Capability::UniformAndStorageBuffer8BitAccess,
            Capability::UniformAndStorageBuffer16BitAccess,
        ),
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => (
            Capability::StorageBuffer8BitAccess,
            Capability::StorageBuffer16BitAccess,
        ),
        StorageClass::PushConstant => (
            Capability::StoragePushConstant8,
            Capability::StoragePushConstant16,
        ),
        StorageClass::Input | StorageClass::Output => {
            (Capability::Int8, Capability::StorageInputOutput16)
        }
        _ => return None,
    })
}

/// Whether there is such a scalar anywhere in the type. It does not follow pointers.
pub fn holds(module: &Module, ty: Type, is_wanted: impl Fn(Scalar) -> bool) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        match module.types.kind(ty) {
            TypeKind::Shaped(shape) if is_wanted(shape.scalar) => return true,
            TypeKind::Array { element, .. } => pending.push(element),
            TypeKind::Struct(id) if seen.insert(ty) => {
                pending.extend(module.types[id].members.iter().map(|member| member.ty));
            }
            _ => {}
        }
    }
    false
}

/// Takes out each capability for arithmetic that the module has no use for.
pub fn drop_needless(module: &Module, capabilities: &mut BTreeSet<Capability>) {
    for (arithmetic, scalars) in [
        (Capability::Float16, &[Scalar::Half][..]),
        (Capability::Int16, &[Scalar::Int16, Scalar::Uint16]),
        (Capability::Int8, &[Scalar::Int8, Scalar::Uint8]),
    ] {
        let narrow = Narrow {
            module,
            arithmetic,
            scalars,
        };
        if capabilities.contains(&arithmetic) && narrow.is_only_stored(capabilities) {
            capabilities.remove(&arithmetic);
        }
    }
}

/// The scalars that one capability for arithmetic covers.
struct Narrow<'a> {
    module: &'a Module,
    arithmetic: Capability,
    scalars: &'a [Scalar],
}

impl Narrow<'_> {
    fn is_in(&self, ty: Type) -> bool {
        holds(self.module, ty, |scalar| self.scalars.contains(&scalar))
    }

    /// The capability that lets the memory at `pointer` hold them, if that is not the one for arithmetic.
    fn storage_at(&self, pointer: Value) -> Option<Capability> {
        let (for_8_bits, for_16_bits) = storage_capabilities(self.module.storage_class(pointer)?)?;
        let needed = if self.arithmetic == Capability::Int8 {
            for_8_bits
        } else {
            for_16_bits
        };
        (needed != self.arithmetic).then_some(needed)
    }

    fn is_only_stored(&self, capabilities: &BTreeSet<Capability>) -> bool {
        let module = self.module;
        // Debug info names values, and a cooperative matrix computes with its elements.
        if module.header.debug_info.is_some() || self.is_in_opaque_type() {
            return false;
        }
        for &function in &module.function_order {
            let mut parameters = module.parameters(function).iter();
            if self.is_in(module[function].result)
                || parameters.any(|&parameter| self.is_in(module.ty(parameter)))
            {
                return false;
            }
        }
        // Without any capability, not even the type may be declared.
        let mut is_declared = false;
        let globals = module.walk(module.globals).map(|inst| (inst, true));
        for (inst, is_global) in globals.chain(module.walk_functions().map(|inst| (inst, false))) {
            let data = &module[inst];
            if !self.is_harmless(data, is_global) {
                return false;
            }
            let storage = data.result().and_then(|result| self.storage_at(result));
            is_declared |= storage.is_some_and(|needed| capabilities.contains(&needed));
        }
        is_declared
    }

    fn is_in_opaque_type(&self) -> bool {
        let types = &self.module.types;
        let is_narrow = |operand: &Operand| matches!(operand, &Operand::Type(ty) if self.is_in(ty));
        types.iter().any(|(_, kind)| match kind {
            TypeKind::Opaque(id) => types[id].instruction.operands.iter().any(is_narrow),
            _ => false,
        })
    }

    /// No constant of these types is allowed either, be it specialized or a variable's first value.
    fn is_harmless(&self, data: &InstData, is_global: bool) -> bool {
        let module = self.module;
        if let (Op::Var, Some(pointer)) = (data.op, data.result()) {
            let contents = module.types.pointee(module.ty(pointer));
            let is_zeroed = matches!(data.detail, Detail::Variable { zeroed: true, .. });
            return !contents.is_some_and(|ty| self.is_in(ty))
                || (data.operands.is_empty() && !is_zeroed && self.storage_at(pointer).is_some());
        }
        let mut values = data.operands.iter().chain(&data.results);
        let Some(&narrow) = values.find(|&&value| self.is_in(module.ty(value))) else {
            return true;
        };
        let is_float = |value: Value| module.ty(value).scalar().is_some_and(Scalar::is_float);
        let is_computed = !is_global && module.producer(narrow).is_some();
        let is_plain = is_computed && module.ty(narrow).lanes().is_some();
        match data.op {
            Op::Bind => true,
            Op::Load | Op::Store => is_plain && self.storage_at(data.operands[0]).is_some(),
            Op::Convert => is_plain && is_float(data.operands[0]) == is_float(data.results[0]),
            _ => false,
        }
    }
}
