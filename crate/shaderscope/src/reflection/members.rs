//! What a buffer holds, as a flat list.

use super::Member;
use shaderscope_ir::spirv::Decoration as Kind;
use shaderscope_ir::{self as ir, ArrayLength, Decorations, Module, Scalar, Type, TypeKind, Value};

/// An array of structs is listed element by element for as long as the list is shorter than this. After that, and
/// where its length is not fixed, its first element stands for all, with their count and stride.
const LISTED_MEMBERS: usize = 4096;

pub fn flatten(module: &Module, variable: Value, block: Type) -> Vec<Member> {
    let mut flattener = Flattener {
        module,
        members: Vec::new(),
    };
    let whole = Place {
        name: String::new(),
        offset: 0,
        array: None,
        member: &ir::Member::new(None, block),
    };
    match module.wrapped_buffer(variable, block) {
        Some((member, name)) => flattener.visit(
            member.ty,
            &Place {
                name: name.into(),
                member,
                ..whole
            },
        ),
        None => flattener.visit(block, &whole),
    }
    flattener.members
}

struct Flattener<'a> {
    module: &'a Module,
    members: Vec<Member>,
}

#[derive(Clone)]
struct Place<'a> {
    name: String,
    offset: u32,
    /// The count and the stride of the innermost array that is not spelled out.
    array: Option<(u32, u32)>,
    /// The struct member that this is, or is an element of.
    member: &'a ir::Member,
}

impl Flattener<'_> {
    fn visit(&mut self, ty: Type, place: &Place) {
        let module = self.module;
        match module.types.kind(ty) {
            TypeKind::Struct(id) => {
                for (index, member) in module.types[id].members.iter().enumerate() {
                    let name = module.member_path(&place.name, member, index);
                    let offset = place.offset.saturating_add(member.offset.unwrap_or(0));
                    self.visit(
                        member.ty,
                        &Place {
                            name,
                            offset,
                            array: place.array,
                            member,
                        },
                    );
                }
            }
            TypeKind::Array {
                element,
                length,
                stride,
            } => {
                let count = count(module, length);
                let stride = stride.unwrap_or(0);
                let element_at = |index: u32| Place {
                    name: format!("{}[{index}]", place.name),
                    offset: place.offset.saturating_add(index.saturating_mul(stride)),
                    ..place.clone()
                };
                if element.shape().is_some() {
                    self.visit(
                        element,
                        &Place {
                            array: Some((count, stride)),
                            ..place.clone()
                        },
                    );
                } else if count == 0 || self.members.len() + count as usize > LISTED_MEMBERS {
                    self.visit(
                        element,
                        &Place {
                            array: Some((count, stride)),
                            ..element_at(0)
                        },
                    );
                } else {
                    for index in 0..count {
                        self.visit(element, &element_at(index));
                    }
                }
            }
            _ => self.members.push(Member {
                name: place.name.clone(),
                type_name: type_name(
                    module,
                    if place.member.is_bool {
                        ty.with_scalar(Scalar::Bool)
                    } else {
                        ty
                    },
                ),
                offset: place.offset,
                count: place.array.map(|(count, _)| count),
                stride: place.array.map(|(_, stride)| stride),
                matrix_stride: place.member.decorations.number(Kind::MatrixStride),
                row_major: place.member.decorations.has(Kind::RowMajor).then_some(true),
                color: place.member.is_color.then_some(true),
                feed: None,
            }),
        }
    }
}

/// The offset and the stride of the array at the end of `ty`, if the host decides its length.
pub fn open_array(module: &Module, ty: Type) -> Option<(u32, u32)> {
    match module.types.kind(ty) {
        TypeKind::Struct(id) => {
            let last = module.types[id].members.last()?;
            let (offset, stride) = open_array(module, last.ty)?;
            Some((offset.saturating_add(last.offset.unwrap_or(0)), stride))
        }
        TypeKind::Array { length, stride, .. } if count(module, length) == 0 => Some((0, stride?)),
        _ => None,
    }
}

/// An array's length, or 0 where the host decides it.
pub fn count(module: &Module, length: ArrayLength) -> u32 {
    module.element_count(length).unwrap_or(0)
}

/// As GLSL spells it.
pub fn type_name(module: &Module, ty: Type) -> String {
    match module.types.kind(ty) {
        TypeKind::Shaped(shape) => shape.to_string(),
        TypeKind::Array {
            element, length, ..
        } => {
            format!("{}[{}]", type_name(module, element), count(module, length))
        }
        TypeKind::Struct(id) => module.types[id]
            .name
            .map_or("struct", |name| &module.names[name])
            .into(),
        TypeKind::Pointer { .. } => "uint64_t".into(),
        _ => "opaque".into(),
    }
}
