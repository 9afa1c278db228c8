//! Checks that GLSL puts each part of a buffer where WGSL does, since naga's GLSL states no offsets.
//!
//! `std430` is WGSL's own layout. `std140` also rounds the columns of a matrix, the elements of an array and the
//! alignment of a struct up to 16 bytes.

use naga::{ArraySize, Handle, Module, Type, TypeInner};

const VEC4_BYTES: u32 = 16;

pub fn agrees(module: &Module, buffer: Handle<Type>, is_std140: bool) -> bool {
    if !is_std140 {
        return true;
    }
    // For each type, its size and alignment in `std140`, unless something in it has moved. Parts come first.
    let mut layouts: Vec<Option<(u32, u32)>> = Vec::new();
    for (_, ty) in module.types.iter() {
        layouts.push(std140(&ty.inner, &layouts));
    }
    layouts[buffer.index()].is_some()
}

fn std140(ty: &TypeInner, parts: &[Option<(u32, u32)>]) -> Option<(u32, u32)> {
    match *ty {
        TypeInner::Scalar(_) => Some((4, 4)),
        TypeInner::Vector { size, .. } => {
            Some((4 * size as u32, (4 * size as u32).next_power_of_two()))
        }
        TypeInner::Matrix { columns, rows, .. } if rows as u32 > 2 => {
            Some((VEC4_BYTES * columns as u32, VEC4_BYTES))
        }
        TypeInner::Array {
            base,
            size: ArraySize::Constant(count),
            stride,
        } => {
            let (element, _) = parts[base.index()]?;
            if stride != element.next_multiple_of(VEC4_BYTES) {
                return None;
            }
            Some((stride.checked_mul(count.get())?, VEC4_BYTES))
        }
        TypeInner::Struct { ref members, .. } => {
            let mut end = 0u32;
            for member in members {
                let (size, alignment) = parts[member.ty.index()]?;
                if member.offset != end.next_multiple_of(alignment) {
                    return None;
                }
                end = member.offset.checked_add(size)?;
            }
            Some((end.next_multiple_of(VEC4_BYTES), VEC4_BYTES))
        }
        _ => None,
    }
}
