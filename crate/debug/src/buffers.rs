//! Reads the bytes of a GPU's buffer as the components that the interpreter keeps, by the offsets and the strides of
//! the buffer's type.

use shaderscope_ir::spirv::Decoration::{MatrixStride, RowMajor};
use shaderscope_ir::{Bits, Decoration, Decorations, Module, Shape, Type, TypeKind};

/// An array without a length gets as many elements as there is room for. What lies past the end is zero.
pub fn components_of(module: &Module, ty: Type, words: &[u32]) -> Vec<Bits> {
    let mut reader = Reader {
        module,
        words,
        components: Vec::new(),
    };
    reader.read(ty, 0, &[]);
    reader.components
}

struct Reader<'a> {
    module: &'a Module,
    words: &'a [u32],
    components: Vec<Bits>,
}

impl Reader<'_> {
    /// `decorations` are those of the member that this is, or is an element of.
    fn read(&mut self, ty: Type, offset: u64, decorations: &[Decoration]) {
        let module = self.module;
        match module.types.kind(ty) {
            TypeKind::Shaped(shape) => self.read_shape(shape, offset, decorations),
            TypeKind::Array {
                element,
                length,
                stride,
            } => {
                let stride = u64::from(stride.unwrap_or(0));
                let room = (4 * self.words.len() as u64).saturating_sub(offset);
                let count = match module.element_count(length) {
                    Some(count) => count.into(),
                    None => room.checked_div(stride).unwrap_or(0),
                };
                for index in 0..count {
                    self.read(element, offset + index * stride, decorations);
                }
            }
            TypeKind::Struct(id) => {
                for member in &module.types[id].members {
                    let start = offset + u64::from(member.offset.unwrap_or(0));
                    self.read(member.ty, start, &member.decorations);
                }
            }
            _ => self.components.push(0),
        }
    }

    fn read_shape(&mut self, shape: Shape, offset: u64, decorations: &[Decoration]) {
        let size = u64::from(shape.scalar.width() / 8);
        let matrix_stride = u64::from(decorations.number(MatrixStride).unwrap_or(0));
        let (column_step, row_step) = if shape.is_matrix() && decorations.has(RowMajor) {
            (size, matrix_stride)
        } else {
            (matrix_stride, size)
        };
        for column in 0..u64::from(shape.columns) {
            for row in 0..u64::from(shape.rows) {
                let start = offset + column * column_step + row * row_step;
                let bytes = (start..start + size).rev().map(|at| self.byte(at));
                self.components
                    .push(bytes.fold(0, |bits, byte| bits << 8 | byte));
            }
        }
    }

    fn byte(&self, at: u64) -> Bits {
        let word = usize::try_from(at / 4)
            .ok()
            .and_then(|index| self.words.get(index));
        word.map_or(0, |word| word.to_le_bytes()[(at % 4) as usize].into())
    }
}
