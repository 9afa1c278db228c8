//! Escape analysis: how each variable is used, and whether a pass can see every read and write of
//! it.

use shaderscope_ir::spirv::{BuiltIn, Decoration, StorageClass};
use shaderscope_ir::{Decorations, Detail, Inst, Module, Op, SideTable, Type, TypeKind, Value};

/// How a variable is used, directly or through pointers to its parts.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub is_read: bool,
    pub is_written: bool,
    /// A pointer to it goes somewhere other than a plain `load`, `store` or `access`.
    pub escapes: bool,
    /// An `access` with a computed index into one of its arrays or matrices.
    pub computed_index: Option<Inst>,
    /// Whether an index into the variable itself, rather than into a part of it, is computed.
    pub first_index_is_computed: bool,
}

/// The usage of each variable and pointer parameter.
pub struct Usages(SideTable<Value, Usage>);

impl Usages {
    pub fn of(module: &Module) -> Self {
        let mut usages = SideTable::<Value, Usage>::default();
        for inst in module.walk(module.globals).chain(module.walk_functions()) {
            let data = &module[inst];
            for (position, &operand) in data.operands.iter().enumerate() {
                // Only pointers matter. The shape is asked for first, as that needs no look-up.
                if module.ty(operand).shape().is_some() || module.storage_class(operand).is_none() {
                    continue;
                }
                let root = module.root_of(operand);
                let usage = &mut usages[root];
                match (data.op, position, &data.detail) {
                    (Op::Load, 0, Detail::None) => usage.is_read = true,
                    (Op::Store, 0, Detail::None) => usage.is_written = true,
                    (Op::Access, 0, _) => note_indices(module, inst, operand == root, usage),
                    _ => usage.escapes = true,
                }
            }
        }
        Self(usages)
    }
}

impl std::ops::Index<Value> for Usages {
    type Output = Usage;

    fn index(&self, root: Value) -> &Usage {
        &self.0[root]
    }
}

/// Notes the computed indices of an `access`. A constant that is out of range counts as computed,
/// since it names no part.
fn note_indices(module: &Module, access: Inst, from_root: bool, usage: &mut Usage) {
    let operands = &module[access].operands;
    let mut ty = module.types.pointee(module.ty(operands[0]));
    // An `access` with no index does not choose a part either.
    usage.first_index_is_computed |= from_root && operands.len() == 1;
    for (level, &index) in operands[1..].iter().enumerate() {
        let Some(whole) = ty else { return };
        ty = module
            .as_index(index)
            .and_then(|index| module.types.part(whole, index));
        if ty.is_none() {
            usage.first_index_is_computed |= from_root && level == 0;
            if !matches!(module.types.kind(whole), TypeKind::Shaped(shape) if shape.is_vector()) {
                usage.computed_index = Some(access);
            }
        }
    }
}

/// The pointer that `inst` makes, if it declares a variable of a function.
pub fn local_variable(module: &Module, inst: Inst) -> Option<Value> {
    if module[inst].op != Op::Var {
        return None;
    }
    let pointer = module[inst].result()?;
    match module.storage_class(pointer)? {
        StorageClass::Function => Some(pointer),
        _ => None,
    }
}

/// What a variable holds before any store: its initializer, zero, or an undefined value.
pub fn initial_value(module: &mut Module, var: Inst) -> Value {
    let pointer = module.ty(module[var].results[0]);
    let ty = module.types.pointee(pointer).unwrap_or(Type::VOID);
    match (module[var].operands.first(), &module[var].detail) {
        (Some(&initializer), _) => initializer,
        (None, Detail::Variable { zeroed: true, .. }) => module.zero(ty),
        _ => module.undefined(ty),
    }
}

/// Whether nothing can change what `pointer` points to while the shader runs.
pub fn is_read_only(module: &Module, pointer: Value) -> bool {
    let root = module.root_of(pointer);
    let decorations = module.decorations(root);
    match module.types.as_pointer(module.ty(root)) {
        Some((StorageClass::UniformConstant | StorageClass::PushConstant, _)) => true,
        Some((StorageClass::Input, _)) => {
            !decorations.has(Decoration::Volatile)
                && decorations.built_in() != Some(BuiltIn::HelperInvocation)
        }
        // Before SPIR-V 1.3, storage buffers were in this class too.
        Some((StorageClass::Uniform, mut block)) => {
            while let TypeKind::Array { element, .. } = module.types.kind(block) {
                block = element;
            }
            let block = module.types.as_struct(block);
            module.made_by(root, Op::Var).is_some()
                && block.is_some_and(|block| !block.decorations.has(Decoration::BufferBlock))
        }
        _ => false,
    }
}
