//! Where the parts of a variable lie. Memory is counted in components, so a buffer's offsets and
//! strides play no part.

use super::step::Space;
use shaderscope_ir::spirv::{ExecutionModel, StorageClass};
use shaderscope_ir::{
    ArrayLength, Bits, Components, Input, InstData, Member, Module, Op, Scalar, SideTable, Type,
    TypeKind, Types, Value,
};

pub struct Layout<'m> {
    module: &'m Module,
    stage: ExecutionModel,
    /// The specialization constants at their defaults, and what is computed from them.
    known: SideTable<Value, Option<Components>>,
    sizes: SideTable<Type, Option<usize>>,
}

impl<'m> Layout<'m> {
    pub fn new(module: &'m Module, stage: ExecutionModel) -> Self {
        let mut layout = Self {
            module,
            stage,
            known: SideTable::default(),
            sizes: SideTable::default(),
        };
        for &inst in &module[module.globals].insts {
            let data = &module[inst];
            if let Some(result) = data.result() {
                layout.known[result] = layout.evaluate(data, module.ty(result));
            }
        }
        layout
    }

    fn evaluate(&self, data: &InstData, result: Type) -> Option<Components> {
        let input = |&value: &Value| {
            Some(Input {
                ty: self.module.ty(value),
                components: self.constant(value)?,
            })
        };
        let inputs: Vec<Input> = data.operands.iter().map(input).collect::<Option<_>>()?;
        match data.op {
            Op::Specialization => Some(inputs[0].components.into()),
            op => op.evaluate(&self.module.types, result, &inputs, data.indices()),
        }
    }

    /// The components of a constant, or of a global that is computed from specialization constants.
    pub fn constant(&self, value: Value) -> Option<&[Bits]> {
        self.module
            .as_constant(value)
            .or(self.known[value].as_deref())
    }

    /// The kind of memory that a pointer points into. `None` for a physical buffer address, which
    /// means nothing on the CPU.
    pub fn space(&self, pointer: Value) -> Option<Space> {
        Some(match self.module.storage_class(pointer)? {
            StorageClass::Output if self.stage == ExecutionModel::TessellationControl => {
                Space::Shared
            }
            StorageClass::Function
            | StorageClass::Private
            | StorageClass::Input
            | StorageClass::Output => Space::Private,
            StorageClass::Image => Space::Texels,
            StorageClass::PhysicalStorageBuffer => return None,
            _ => Space::Shared,
        })
    }

    /// How many parts a composite has; `None` for an array that is as long as what is bound.
    pub fn length(&self, ty: Type) -> Option<usize> {
        match self.module.types.kind(ty) {
            TypeKind::Array {
                length: ArrayLength::Specialized(length),
                ..
            } => {
                let length = *self.constant(length)?.first()?;
                Some(u32::try_from(length).ok()?.max(1) as usize)
            }
            _ => self.module.types.part_count(ty).map(|count| count as usize),
        }
    }

    /// The size of a type, in components. An unsized array at its end counts for nothing.
    pub fn size(&mut self, ty: Type) -> usize {
        if let Some(size) = self.sizes[ty] {
            return size;
        }
        let size = match self.module.types.kind(ty) {
            TypeKind::Array { element, .. } => self
                .size(element)
                .saturating_mul(self.length(ty).unwrap_or(0)),
            TypeKind::Struct(id) => self.size_of_members(&self.module.types[id].members),
            _ => self.module.types.components(ty),
        };
        *self.sizes[ty].insert(size)
    }

    pub fn size_of_members(&mut self, members: &[Member]) -> usize {
        members
            .iter()
            .fold(0, |sum, member| sum.saturating_add(self.size(member.ty)))
    }
}

/// The kind of each component of a value, in order. A handle or an address counts as a 64-bit
/// integer.
pub fn scalars_of(types: &Types, ty: Type) -> Vec<Scalar> {
    match types.kind(ty) {
        _ if types.components(ty) == 0 => Vec::new(),
        TypeKind::Shaped(shape) => vec![shape.scalar; shape.components()],
        TypeKind::Array { element, .. } => {
            scalars_of(types, element).repeat(types.part_count(ty).unwrap_or(0) as usize)
        }
        TypeKind::Struct(id) => types[id]
            .members
            .iter()
            .flat_map(|member| scalars_of(types, member.ty))
            .collect(),
        _ => vec![Scalar::Uint64],
    }
}
