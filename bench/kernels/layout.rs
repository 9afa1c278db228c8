//! Where each number of a buffer lies among its bytes. The interpreter keeps them with no padding.

use shaderscope::internal::ir::spirv::Decoration::{MatrixStride, RowMajor};
use shaderscope::internal::ir::{Bits, Decoration, Decorations, Module, Type, TypeKind, Value};

pub struct Place {
    pub offset: usize,
    pub size: usize,
}

impl Place {
    /// What lies past the end is zero.
    pub fn read(&self, bytes: &[u8]) -> Bits {
        let own = bytes.iter().skip(self.offset).take(self.size);
        own.rev()
            .fold(0, |bits, &byte| bits << 8 | Bits::from(byte))
    }

    pub fn write(&self, bytes: &mut [u8], bits: Bits) {
        let own = bytes.iter_mut().skip(self.offset).take(self.size);
        for (byte, new) in own.zip(bits.to_le_bytes()) {
            *byte = new;
        }
    }
}

/// An array without a length fills a buffer of `length` bytes.
pub fn places(module: &Module, variable: Value, length: usize) -> Vec<Place> {
    let mut finder = Finder {
        module,
        length,
        places: Vec::new(),
    };
    if let Some(ty) = module.types.pointee(module.ty(variable)) {
        finder.add(ty, 0, &[]);
    }
    finder.places
}

struct Finder<'a> {
    module: &'a Module,
    length: usize,
    places: Vec<Place>,
}

impl Finder<'_> {
    /// `decorations` are those of the member that this is, or is an element of.
    fn add(&mut self, ty: Type, start: usize, decorations: &[Decoration]) {
        let module = self.module;
        match module.types.kind(ty) {
            TypeKind::Shaped(shape) => {
                let size = shape.scalar.width() as usize / 8;
                let stride = decorations.number(MatrixStride).unwrap_or(0) as usize;
                let is_row_major = shape.is_matrix() && decorations.has(RowMajor);
                let (column_step, row_step) = if is_row_major {
                    (size, stride)
                } else {
                    (stride, size)
                };
                for column in 0..usize::from(shape.columns) {
                    for row in 0..usize::from(shape.rows) {
                        let offset = start + column * column_step + row * row_step;
                        self.places.push(Place { offset, size });
                    }
                }
            }
            TypeKind::Array {
                element,
                length,
                stride,
            } => {
                let stride = stride.unwrap_or(0) as usize;
                let room = self.length.saturating_sub(start).div_ceil(stride.max(1));
                for index in 0..module
                    .element_count(length)
                    .map_or(room, |count| count as usize)
                {
                    self.add(element, start + index * stride, decorations);
                }
            }
            TypeKind::Struct(id) => {
                for member in &module.types[id].members {
                    self.add(
                        member.ty,
                        start + member.offset.unwrap_or(0) as usize,
                        &member.decorations,
                    );
                }
            }
            _ => {}
        }
    }
}
