//! Where things go in a buffer, by the rules of `std140`, `std430`, `scalar`, WGSL and Direct3D.
//!
//! As in a C struct, each member starts at the next multiple of its alignment. The rules differ
//! only in what the alignments are. A matrix is laid out as an array of its columns, or of its
//! rows.

use super::{Member, StructId, Type, Types};
use crate::attributes::Placement;
use rustc_hash::FxHashMap;
use shaderscope_ir::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// As `Std430`, but arrays and structs are aligned to at least 16 bytes.
    Std140,
    /// A vector is aligned to its size, with three lanes counted as four.
    Std430,
    /// Everything is aligned as the scalars in it are, and nothing is padded at its end.
    Scalar,
    /// OpenGL's `shared` and `packed` leave the layout to the compiler, and we choose `std140`.
    Unspecified,
    /// As `Std430`, but a member that asks for an alignment passes it on to its struct.
    WebGpu,
    /// Direct3D's, in registers of 16 bytes. Each struct and each element of an array starts one, a
    /// vector does not cross into the next, and nothing is padded at its end.
    ConstantBuffer,
    /// Direct3D's structured buffers. As `Scalar`, but a struct is padded at its end, as in C.
    Structured,
}

impl Packing {
    /// Those that GLSL has a name for.
    pub const ALL: [Packing; 4] = [Self::Std140, Self::Std430, Self::Scalar, Self::Unspecified];

    /// Whether the next member must keep out of the gap after a struct or an array's last element.
    fn pads_ends(self) -> bool {
        !matches!(self, Self::Scalar | Self::ConstantBuffer)
    }
}

/// All that decides how a type is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub packing: Packing,
    pub is_row_major: bool,
}

impl Rules {
    pub const STD140: Rules = Rules {
        packing: Packing::Std140,
        is_row_major: false,
    };

    pub const WEBGPU: Rules = Rules {
        packing: Packing::WebGpu,
        is_row_major: false,
    };

    /// These rules, with the changes that a block or a member asks for.
    pub fn under(self, placement: &Placement) -> Rules {
        Rules {
            packing: placement.packing.unwrap_or(self.packing),
            is_row_major: placement.is_row_major.unwrap_or(self.is_row_major),
        }
    }

    /// The least alignment of an array's element or of a struct.
    fn aggregate_alignment(self) -> u64 {
        if matches!(
            self.packing,
            Packing::Std140 | Packing::Unspecified | Packing::ConstantBuffer
        ) {
            16
        } else {
            1
        }
    }
}

/// The room that a type takes, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

impl Extent {
    /// The size, rounded up to the alignment.
    fn stride(self) -> u64 {
        round_up(self.size, self.alignment)
    }
}

/// Lays out types. It remembers each struct's extent, as structs can share parts.
#[derive(Default)]
pub struct Measurer(FxHashMap<(StructId, Rules), Extent>);

impl Measurer {
    pub fn extent(&mut self, types: &Types, ty: Type, rules: Rules) -> Extent {
        match ty {
            Type::Shaped(shape) if shape.is_matrix() => {
                let (vector, count) = major_vectors(shape, rules);
                self.repeated(types, vector, count.into(), rules)
            }
            Type::Shaped(shape) => {
                let width = u64::from(shape.scalar.width() / 8);
                let lanes = u64::from(shape.rows);
                let aligned_lanes = match rules.packing {
                    Packing::Scalar | Packing::ConstantBuffer | Packing::Structured => 1,
                    _ => lanes.next_power_of_two(),
                };
                Extent {
                    size: width * lanes,
                    alignment: width * aligned_lanes,
                }
            }
            Type::Struct(id) => {
                if let Some(&extent) = self.0.get(&(id, rules)) {
                    return extent;
                }
                let (_, extent) = self.place_members(types, &types[id].members, rules);
                self.0.insert((id, rules), extent);
                extent
            }
            Type::Reference(_) | Type::Opaque(_) => Extent {
                size: 8,
                alignment: 8,
            },
            _ => match types.as_array(ty) {
                Some(array) => self.repeated(
                    types,
                    array.element,
                    array.length.known().unwrap_or(0),
                    rules,
                ),
                None => Extent {
                    size: 4,
                    alignment: 4,
                },
            },
        }
    }

    /// The extent of `count` elements in a row.
    fn repeated(&mut self, types: &Types, element: Type, count: u32, rules: Rules) -> Extent {
        let mut extent = self.extent(types, element, rules);
        extent.alignment = extent.alignment.max(rules.aggregate_alignment());
        let mut size = extent.stride().saturating_mul(count.into());
        if !rules.packing.pads_ends() {
            size = size.saturating_sub(extent.stride() - extent.size);
        }
        Extent { size, ..extent }
    }

    /// The bytes from one element of an array to the next.
    pub fn stride(&mut self, types: &Types, element: Type, rules: Rules) -> u32 {
        self.repeated(types, element, 1, rules).stride() as u32
    }

    /// The bytes from one column of a matrix to the next, or from one row if it is row-major.
    pub fn matrix_stride(&mut self, types: &Types, shape: Shape, rules: Rules) -> u32 {
        self.stride(types, major_vectors(shape, rules).0, rules)
    }

    /// Each member's offset and extent, and the extent of the whole.
    pub fn place_members(
        &mut self,
        types: &Types,
        members: &[Member],
        rules: Rules,
    ) -> (Vec<(u64, Extent)>, Extent) {
        let mut whole = Extent {
            size: 0,
            alignment: rules.aggregate_alignment(),
        };
        let mut places = Vec::with_capacity(members.len());
        for member in members {
            let placement = &member.attributes.placement;
            let extent = self.extent(types, member.ty, rules.under(placement));
            let alignment = extent
                .alignment
                .max(placement.alignment.unwrap_or(1).into());
            let earliest = placement.offset.map_or(whole.size, u64::from);
            let mut offset = round_up(earliest, alignment);
            if rules.packing == Packing::ConstantBuffer
                && (offset % 16).saturating_add(extent.size) > 16
            {
                offset = round_up(offset, 16);
            }
            let size = extent.size.max(placement.size.unwrap_or(0).into());
            let inherited = if rules.packing == Packing::WebGpu {
                alignment
            } else {
                extent.alignment
            };
            whole = Extent {
                size: offset.saturating_add(size),
                alignment: whole.alignment.max(inherited),
            };
            places.push((offset, extent));
        }
        if rules.packing.pads_ends() {
            whole.size = whole.stride();
        }
        (places, whole)
    }
}

/// It saturates, so that a size that is too large stays so.
fn round_up(bytes: u64, alignment: u64) -> u64 {
    bytes
        .checked_next_multiple_of(alignment)
        .unwrap_or(u64::MAX)
}

/// The vectors that a matrix is stored as, and their count.
fn major_vectors(shape: Shape, rules: Rules) -> (Type, u8) {
    let (lanes, count) = if rules.is_row_major {
        (shape.columns, shape.rows)
    } else {
        (shape.rows, shape.columns)
    };
    (Type::vector(shape.scalar, lanes), count)
}

/// How many locations an input or output of this type takes. A location holds 128 bits.
pub fn locations(types: &Types, ty: Type) -> u32 {
    if let Some(array) = types.as_array(ty) {
        let length = array.length.known().unwrap_or(1);
        return locations(types, array.element).saturating_mul(length);
    }
    match ty {
        Type::Shaped(shape) => {
            let column_bits = shape.scalar.width() * u32::from(shape.rows);
            u32::from(shape.columns) * column_bits.div_ceil(128)
        }
        Type::Struct(id) => {
            let members = types[id].members.iter();
            members
                .map(|member| locations(types, member.ty))
                .fold(0, u32::saturating_add)
        }
        _ => 1,
    }
}
