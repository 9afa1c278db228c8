//! How many bytes a type takes in a buffer, by its offsets and strides.

use crate::{ArrayLength, Decoration, Decorations, Module, Op, SideTable, Type, TypeKind, Value};
use spirv::Decoration::{MatrixStride, RowMajor};

/// The size of a buffer's address, which is what a pointer in a buffer is.
const ADDRESS_BYTES: u32 = 8;

/// For each type, how far its last byte lies from its first. Sizes stop growing at `u32::MAX`.
pub struct ByteSizes(SideTable<Type, u32>);

impl ByteSizes {
    /// An array whose length the host decides counts as having `unsized_count` elements.
    pub fn of(module: &Module, unsized_count: u32) -> Self {
        let mut sizes = Self(SideTable::default());
        for ty in module.types.parts_first() {
            sizes.0[ty] = sizes.sum_of_parts(module, ty, unsized_count);
        }
        sizes
    }

    fn sum_of_parts(&self, module: &Module, ty: Type, unsized_count: u32) -> u32 {
        match module.types.kind(ty) {
            TypeKind::Array {
                element,
                length,
                stride,
            } => {
                let count = module.element_count(length).unwrap_or(unsized_count);
                count.saturating_mul(stride.unwrap_or(0).max(self.size(element, &[])))
            }
            TypeKind::Struct(id) => {
                let mut end = 0u32;
                for member in &module.types[id].members {
                    let size = self.size(member.ty, &member.decorations);
                    end = end.max(member.offset.unwrap_or(end).saturating_add(size));
                }
                end
            }
            _ => ADDRESS_BYTES,
        }
    }

    /// `decorations` are those of the member that has the type. They say how a matrix is stored.
    pub fn size(&self, ty: Type, decorations: &[Decoration]) -> u32 {
        let Some(shape) = ty.shape() else {
            return self.0[ty];
        };
        let packed = shape.components() as u32 * shape.scalar.width() / 8;
        let vectors = if decorations.has(RowMajor) {
            shape.rows
        } else {
            shape.columns
        };
        match decorations.number(MatrixStride) {
            Some(stride) if shape.is_matrix() => stride.saturating_mul(vectors.into()).max(packed),
            _ => packed,
        }
    }
}

impl Module {
    /// An array's length, with specialization constants at their defaults. `None` where the host
    /// decides it.
    pub fn element_count(&self, length: ArrayLength) -> Option<u32> {
        match length {
            ArrayLength::Fixed(count) => Some(count),
            ArrayLength::Specialized(count) => self.as_index(self.default_of(count)),
            ArrayLength::Runtime => None,
        }
    }

    /// The default of a specialization constant. Any other value is its own default.
    pub fn default_of(&self, value: Value) -> Value {
        self.made_by(value, Op::Specialization)
            .map_or(value, |constant| constant.operands[0])
    }
}
