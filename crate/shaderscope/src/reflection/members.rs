//! What a buffer holds, as a flat list.

use super::Member;
use shaderscope_ir::spirv::Decoration as Kind;
use shaderscope_ir::{self as ir, ArrayLength, Decoration, Decorations, Module, Op, Scalar, Type, TypeKind, Value};

/// An array of structs is listed element by element for as long as the list is shorter than this. After that, and
/// where its length is not fixed, its first element stands for all, with their count and stride.
const LISTED_MEMBERS: usize = 4096;

pub fn flatten(module: &Module, variable: Value, block: Type) -> Vec<Member> {
    let mut flattener = Flattener { module, members: Vec::new() };
    let whole = Place { name: String::new(), offset: 0, array: None, member: &ir::Member::new(None, block) };
    match module.wrapped_buffer(variable, block) {
        Some((member, name)) => flattener.visit(member.ty, &Place { name: name.into(), member, ..whole }),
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
                    self.visit(member.ty, &Place { name, offset, array: place.array, member });
                }
            }
            TypeKind::Array { element, length, stride } => {
                let (count, stride) = (count(module, length), stride.unwrap_or(0));
                let element_at = |index: u32| Place {
                    name: format!("{}[{index}]", place.name),
                    offset: place.offset.saturating_add(index.saturating_mul(stride)),
                    ..place.clone()
                };
                if element.shape().is_some() {
                    self.visit(element, &Place { array: Some((count, stride)), ..place.clone() });
                } else if count == 0 || self.members.len() + count as usize > LISTED_MEMBERS {
                    self.visit(element, &Place { array: Some((count, stride)), ..element_at(0) });
                } else {
                    (0..count).for_each(|index| self.visit(element, &element_at(index)));
                }
            }
            _ => self.members.push(Member {
                name: place.name.clone(),
                type_name: type_name(module, if place.member.is_bool { ty.with_scalar(Scalar::Bool) } else { ty }),
                offset: place.offset,
                count: place.array.map(|(count, _)| count),
                stride: place.array.map(|(_, stride)| stride),
                matrix_stride: place.member.decorations.number(Kind::MatrixStride),
                row_major: place.member.decorations.has(Kind::RowMajor).then_some(true),
                color: place.member.is_color.then_some(true),
            }),
        }
    }
}

/// The bytes that a value takes in a buffer. A struct's are rounded up to 16, as bindings want.
pub fn size(module: &Module, ty: Type, decorations: &[Decoration]) -> u32 {
    match module.types.kind(ty) {
        TypeKind::Struct(id) => {
            let last = module.types[id].members.iter().max_by_key(|member| member.offset);
            let end = last
                .map_or(0, |last| last.offset.unwrap_or(0).saturating_add(size(module, last.ty, &last.decorations)));
            end.saturating_add(15) & !15
        }
        TypeKind::Array { length, stride, .. } => count(module, length).saturating_mul(stride.unwrap_or(0)),
        TypeKind::Shaped(shape) if shape.is_matrix() => {
            let vectors = if decorations.has(Kind::RowMajor) { shape.rows } else { shape.columns };
            decorations.number(Kind::MatrixStride).unwrap_or(0).saturating_mul(vectors.into())
        }
        TypeKind::Shaped(shape) => u32::from(shape.rows) * shape.scalar.width().max(32) / 8,
        // A buffer's address.
        _ => 8,
    }
}

/// An array's length, or 0 where the host decides it.
pub fn count(module: &Module, length: ArrayLength) -> u32 {
    match length {
        ArrayLength::Fixed(length) => length,
        ArrayLength::Specialized(length) => default_value(module, length).unwrap_or(0),
        ArrayLength::Runtime => 0,
    }
}

/// The value of an integer constant, or the default of a specialization constant.
pub fn default_value(module: &Module, value: Value) -> Option<u32> {
    module.as_index(module.made_by(value, Op::Specialization).map_or(value, |inst| inst.operands[0]))
}

/// As GLSL spells it.
pub fn type_name(module: &Module, ty: Type) -> String {
    let shape = match module.types.kind(ty) {
        TypeKind::Shaped(shape) => shape,
        TypeKind::Array { element, length, .. } => {
            return format!("{}[{}]", type_name(module, element), count(module, length));
        }
        TypeKind::Struct(id) => return module.types[id].name.map_or("struct", |name| &module.names[name]).into(),
        TypeKind::Pointer { .. } => return "uint64_t".into(),
        _ => return "opaque".into(),
    };
    let (scalar, prefix) = match shape.scalar {
        Scalar::Bool => ("bool", "b"),
        Scalar::Int => ("int", "i"),
        Scalar::Uint => ("uint", "u"),
        Scalar::Float => ("float", ""),
        Scalar::Double => ("double", "d"),
        Scalar::Int64 => ("int64_t", "i64"),
        Scalar::Uint64 => ("uint64_t", "u64"),
    };
    match (shape.columns, shape.rows) {
        (1, 1) => scalar.into(),
        (1, rows) => format!("{prefix}vec{rows}"),
        (columns, rows) if columns == rows => format!("{prefix}mat{rows}"),
        (columns, rows) => format!("{prefix}mat{columns}x{rows}"),
    }
}
