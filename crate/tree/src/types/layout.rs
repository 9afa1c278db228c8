//! Where things go in a buffer, by the rules of `std140`, `std430` and `scalar`.

use super::{Member, StructId, Type, Types};
use crate::attributes::Placement;
use rustc_hash::FxHashMap;
use shaderscope_ir::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
    /// OpenGL's `shared` and `packed` leave the layout to the compiler, and we choose `std140`.
    Unspecified,
}

impl Packing {
    pub const ALL: [Packing; 4] = [Self::Std140, Self::Std430, Self::Scalar, Self::Unspecified];
}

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

    /// These rules, with the changes that a block or a member asks for.
    pub fn under(self, placement: &Placement) -> Rules {
        Rules {
            packing: placement.packing.unwrap_or(self.packing),
            is_row_major: placement.is_row_major.unwrap_or(self.is_row_major),
        }
    }

    /// The least alignment of an array's element or of a struct.
    fn aggregate_alignment(self) -> u64 {
        if matches!(self.packing, Packing::Std140 | Packing::Unspecified) {
            16
        } else {
            1
        }
    }
}

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

impl Extent {
    fn stride(self) -> u64 {
        self.size
            .checked_next_multiple_of(self.alignment)
            .unwrap_or(u64::MAX)
    }
}

/// Remembers each struct's extent.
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
                let (width, lanes) = (u64::from(shape.scalar.width() / 8), u64::from(shape.rows));
                let aligned_lanes = if rules.packing == Packing::Scalar {
                    1
                } else {
                    lanes.next_power_of_two()
                };
                Extent {
                    size: width * lanes,
                    alignment: width * aligned_lanes,
                }
            }
            Type::Struct(id) => match self.0.get(&(id, rules)) {
                Some(&extent) => extent,
                None => {
                    let extent = self.place_members(types, &types[id].members, rules).1;
                    *self.0.entry((id, rules)).or_insert(extent)
                }
            },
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

    fn repeated(&mut self, types: &Types, element: Type, count: u32, rules: Rules) -> Extent {
        let mut extent = self.extent(types, element, rules);
        extent.alignment = extent.alignment.max(rules.aggregate_alignment());
        Extent {
            size: extent.stride().saturating_mul(count.into()),
            ..extent
        }
    }

    /// The bytes from one element of an array to the next.
    pub fn stride(&mut self, types: &Types, element: Type, rules: Rules) -> u32 {
        self.repeated(types, element, 1, rules).size as u32
    }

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
            let offset = Extent {
                size: earliest,
                alignment,
            }
            .stride();
            whole = Extent {
                size: offset.saturating_add(extent.size),
                alignment: whole.alignment.max(extent.alignment),
            };
            places.push((offset, extent));
        }
        (
            places,
            Extent {
                size: whole.stride(),
                ..whole
            },
        )
    }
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

/// How many locations an input or output of this type takes.
pub fn locations(types: &Types, ty: Type) -> u32 {
    match (ty, types.as_array(ty)) {
        (Type::Shaped(shape), _) => {
            u32::from(shape.columns) * (shape.scalar.width() * u32::from(shape.rows)).div_ceil(128)
        }
        (Type::Struct(id), _) => types[id].members.iter().fold(0, |sum, member| {
            sum.saturating_add(locations(types, member.ty))
        }),
        (_, Some(array)) => {
            locations(types, array.element).saturating_mul(array.length.known().unwrap_or(1))
        }
        _ => 1,
    }
}
