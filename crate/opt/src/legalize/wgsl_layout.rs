//! Finds a type that WGSL lays out, by its own rules, with every value where an explicit layout
//! wants it.
//!
//! naga drops offsets and strides, so the gaps have to be members:
//!
//! ```text
//! float weights[4];  // stride 16    =>    array<vec4f, 4>
//! mat2 spin;         // stride 16    =>    array<struct { value: vec2f, padding: f32, … }, 2>
//! ```

use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::Decoration as Kind;
use shaderscope_ir::{
    ArrayLength, Decoration, Decorations, Member, Module, Scalar, Shape, StructId, StructType,
    Type, TypeKind, sort_by_ranks,
};
use std::ops::Range;
use std::rc::Rc;

const VEC4_BYTES: u32 = 16;
const WORD_BYTES: u32 = 4;

/// The size of each scalar in a vector or a matrix.
fn scalar_bytes(ty: Type) -> u32 {
    ty.scalar().map_or(WORD_BYTES, |scalar| scalar.width() / 8)
}

/// How a type is stored in a buffer.
pub struct Layout {
    /// The type that the code works with.
    pub logical: Type,
    /// The type that the buffer is declared with.
    pub padded: Type,
    pub parts: Parts,
    /// The padded type's size and alignment by WGSL's rules, in bytes.
    size: u32,
    alignment: u32,
}

/// Where the parts of the logical type are in the padded one.
pub enum Parts {
    /// The two types are one.
    Same,
    /// Each member's index in the padded struct, and its layout.
    Members(Vec<(u32, Rc<Layout>)>),
    /// The elements of an array, or the columns of a matrix. Where `wrapped`, each is the first
    /// part of a larger struct or vector.
    Elements { element: Rc<Layout>, wrapped: bool },
    /// A matrix that is stored as its transpose.
    Transposed(Rc<Layout>),
    /// A vector that is not aligned as WGSL wants, as Direct3D allows. Each lane is a member of the
    /// struct around it, from this index on.
    Lanes(u32),
}

/// The stride of a member's matrices, and whether they are stored by rows.
type MatrixLayout = (Option<u32>, bool);

/// Lays out the types of one kind of buffer. Its methods give `None` where values lie closer
/// together than WGSL can put them.
pub struct Layouter<'a> {
    pub module: &'a mut Module,
    /// In a uniform buffer, arrays and structs keep to multiples of 16 bytes.
    pub is_uniform: bool,
    /// Set where the source was WGSL. The host has then sized its buffers by the source's types, so
    /// no padding may raise a struct's alignment, and with it its size.
    pub keeps_sizes: bool,
    /// The layouts found so far. The last part of the key is `is_uniform`.
    pub known: FxHashMap<(Type, MatrixLayout, bool), Rc<Layout>>,
}

impl Layouter<'_> {
    /// The layout of a whole buffer.
    pub fn block(&mut self, ty: Type) -> Option<Rc<Layout>> {
        let TypeKind::Struct(id) = self.module.types.kind(ty) else {
            return None;
        };
        self.structure(ty, id, false).map(Rc::new)
    }

    fn any(&mut self, ty: Type, matrices: MatrixLayout) -> Option<Rc<Layout>> {
        let key = (ty, matrices, self.is_uniform);
        if let Some(layout) = self.known.get(&key) {
            return Some(layout.clone());
        }
        let layout = Rc::new(match self.module.types.kind(ty) {
            TypeKind::Shaped(shape) if shape.is_matrix() => self.matrix(shape, matrices)?,
            TypeKind::Array {
                element,
                length,
                stride,
            } => {
                let element = self.any(element, matrices)?;
                let layout = self.elements(ty, element, length, stride)?;
                if !self.suits_aggregate(stride.unwrap_or(0)) {
                    return None;
                }
                layout
            }
            TypeKind::Struct(id) => self.structure(ty, id, self.is_uniform)?,
            _ => {
                let size = scalar_bytes(ty) * u32::from(ty.lanes().unwrap_or(1));
                Layout {
                    logical: ty,
                    padded: ty,
                    parts: Parts::Same,
                    size,
                    alignment: size.next_power_of_two(),
                }
            }
        });
        self.known.insert(key, layout.clone());
        Some(layout)
    }

    /// Whether an array may have this stride, or an array or a struct this offset.
    fn suits_aggregate(&self, bytes: u32) -> bool {
        !self.is_uniform || bytes.is_multiple_of(VEC4_BYTES)
    }

    fn matrix(&mut self, shape: Shape, (stride, by_rows): MatrixLayout) -> Option<Layout> {
        if by_rows {
            let transposed = Shape {
                rows: shape.columns,
                columns: shape.rows,
                ..shape
            };
            let rows = self.any(transposed.into(), (stride, false))?;
            let Layout {
                padded,
                size,
                alignment,
                ..
            } = *rows;
            return Some(Layout {
                logical: shape.into(),
                padded,
                parts: Parts::Transposed(rows),
                size,
                alignment,
            });
        }
        let column = self.any(Type::vector(shape.scalar, shape.rows), (None, false))?;
        let length = ArrayLength::Fixed(shape.columns.into());
        self.elements(shape.into(), column, length, stride)
    }

    fn elements(
        &mut self,
        logical: Type,
        element: Rc<Layout>,
        length: ArrayLength,
        stride: Option<u32>,
    ) -> Option<Layout> {
        let natural = element.size.checked_next_multiple_of(element.alignment)?;
        let stride = stride.unwrap_or(natural);
        if stride < natural || !stride.is_multiple_of(element.alignment) {
            return None;
        }
        let count = match length {
            ArrayLength::Runtime => 0,
            _ => self.module.element_count(length)?,
        };
        let size = stride.checked_mul(count)?;
        let wrapped = stride > natural;
        let mut alignment = element.alignment;
        if !wrapped && matches!(element.parts, Parts::Same) {
            return Some(Layout {
                logical,
                padded: logical,
                parts: Parts::Same,
                size,
                alignment,
            });
        }
        let mut padded_element = element.padded;
        if self.is_uniform
            && stride == VEC4_BYTES
            && let Some(shape) = element.padded.shape()
            && shape.is_scalar()
            && element.size == WORD_BYTES
        {
            padded_element = Type::vector(shape.scalar, 4);
            alignment = VEC4_BYTES;
        } else if wrapped {
            padded_element = self.wrap(&element, stride);
        }
        let padded = self.module.types.intern(TypeKind::Array {
            element: padded_element,
            length,
            stride: Some(stride),
        });
        Some(Layout {
            logical,
            padded,
            parts: Parts::Elements { element, wrapped },
            size,
            alignment,
        })
    }

    /// A struct of `size` bytes that holds the element and then padding.
    fn wrap(&mut self, element: &Layout, size: u32) -> Type {
        let name = Some(self.module.names.intern("value"));
        let mut members = vec![self.member(Member::new(name, element.logical), element, 0)];
        self.pad(&mut members, element.size..size, element.alignment);
        let name = Some(self.module.names.intern("Padded"));
        self.module.types.add_struct(StructType {
            name,
            members,
            decorations: Vec::new(),
        })
    }

    /// Lays the members out in the order of their offsets, with padding in each gap. With
    /// `rounds_up`, the size becomes a multiple of 16 bytes.
    fn structure(&mut self, logical: Type, id: StructId, rounds_up: bool) -> Option<Layout> {
        let mut definition = self.module.types[id].clone();
        let mut order: Vec<usize> = (0..definition.members.len()).collect();
        sort_by_ranks(&mut order, |&index| {
            [definition.members[index].offset.unwrap_or(0)]
        });
        let mut layouts = Vec::new();
        for member in &definition.members {
            let stride = member.decorations.number(Kind::MatrixStride);
            let by_rows = member.decorations.has(Kind::RowMajor);
            layouts.push(self.any(member.ty, (stride, by_rows))?);
        }
        if self.keeps_sizes {
            self.pad_inner_structs(&definition.members, &mut layouts)?;
        }
        let widest = layouts
            .iter()
            .map(|layout| layout.alignment)
            .max()
            .unwrap_or(WORD_BYTES);
        // The padded struct's members, and for each original member its index and its place there.
        let mut members = Vec::new();
        let mut parts = Vec::new();
        let mut end = 0u32;
        let mut alignment = 1;
        for index in order {
            let member = &definition.members[index];
            let layout = layouts[index].clone();
            if let Some(offset) = member.offset
                && member.ty.is_vector()
                && !offset.is_multiple_of(layout.alignment)
            {
                if offset < end || offset % scalar_bytes(member.ty) != 0 {
                    return None;
                }
                self.pad(&mut members, end..offset, widest);
                let first = members.len() as u32;
                members.extend(self.lanes_of(member, offset)?);
                end = offset.checked_add(layout.size)?;
                let lanes = Layout {
                    parts: Parts::Lanes(first),
                    ..*layout
                };
                parts.push((index, (first, Rc::new(lanes))));
                continue;
            }
            let natural = end.checked_next_multiple_of(layout.alignment)?;
            let offset = member.offset.unwrap_or(natural);
            if offset < natural || !offset.is_multiple_of(layout.alignment) {
                return None;
            }
            if layout.padded.shape().is_none() && !self.suits_aggregate(offset) {
                return None;
            }
            if offset > natural {
                self.pad(&mut members, end..offset, widest);
            }
            members.push(self.member(member.clone(), &layout, offset));
            end = offset.checked_add(layout.size)?;
            alignment = alignment.max(layout.alignment);
            parts.push((index, (members.len() as u32 - 1, layout)));
        }
        let natural = end.checked_next_multiple_of(alignment)?;
        let size = if rounds_up {
            end.checked_next_multiple_of(VEC4_BYTES)?
        } else {
            natural
        };
        if size > natural {
            self.pad(&mut members, end..size, widest);
        }
        let is_same = |(index, (at, layout)): &(usize, (u32, Rc<Layout>))| {
            *index == *at as usize && matches!(layout.parts, Parts::Same)
        };
        if members.len() == parts.len() && parts.iter().all(is_same) {
            return Some(Layout {
                logical,
                padded: logical,
                parts: Parts::Same,
                size,
                alignment,
            });
        }
        sort_by_ranks(&mut parts, |&(index, _)| [index as u32]);
        definition.members = members;
        let parts = Parts::Members(parts.into_iter().map(|(_, part)| part).collect());
        Some(Layout {
            logical,
            padded: self.module.types.add_struct(definition),
            parts,
            size,
            alignment,
        })
    }

    /// Some browsers let no member of a uniform buffer start in the last 16 bytes of a struct, not
    /// even padding. So where the source leaves those bytes free, the struct itself takes them.
    fn pad_inner_structs(&mut self, members: &[Member], layouts: &mut [Rc<Layout>]) -> Option<()> {
        for index in 1..members.len() {
            let (inner, next) = (&members[index - 1], &members[index]);
            if let TypeKind::Struct(id) = self.module.types.kind(inner.ty)
                && let (Some(start), Some(next_start)) = (inner.offset, next.offset)
            {
                let size = layouts[index - 1].size;
                let end = start.checked_add(size)?;
                let rounded_end = start.checked_add(size.checked_next_multiple_of(VEC4_BYTES)?)?;
                let has_gap =
                    next_start > end.checked_next_multiple_of(layouts[index].alignment)?;
                if has_gap && end < rounded_end && rounded_end <= next_start {
                    layouts[index - 1] = Rc::new(self.structure(inner.ty, id, true)?);
                }
            }
        }
        Some(())
    }

    /// A scalar member for each lane of a vector member.
    fn lanes_of(&mut self, vector: &Member, offset: u32) -> Option<Vec<Member>> {
        let shape = vector.ty.shape()?;
        let mut lanes = Vec::new();
        for (lane, letter) in (0..u32::from(shape.rows)).zip("xyzw".chars()) {
            let name = vector
                .name
                .map(|name| format!("{}_{letter}", &self.module.names[name]));
            let name = name.map(|name| self.module.names.intern(&name));
            let offset = Some(offset.checked_add(lane * scalar_bytes(vector.ty))?);
            lanes.push(Member {
                name,
                ty: shape.scalar.into(),
                offset,
                ..vector.clone()
            });
        }
        Some(lanes)
    }

    /// `member` with its padded type, at `offset`. Any matrix that is still in it is marked with
    /// WGSL's own layout.
    fn member(&self, mut member: Member, layout: &Layout, offset: u32) -> Member {
        member
            .decorations
            .retain(|decoration| !is_about_matrices(decoration));
        let mut innermost = layout.padded;
        while let TypeKind::Array { element, .. } = self.module.types.kind(innermost) {
            innermost = element;
        }
        if let Some(matrix) = innermost.shape().filter(|shape| shape.is_matrix()) {
            let stride = scalar_bytes(innermost) * u32::from(matrix.rows).next_power_of_two();
            member.decorations.extend([
                Decoration::flag(Kind::ColMajor),
                Decoration::number(Kind::MatrixStride, stride),
            ]);
        }
        Member {
            ty: layout.padded,
            offset: Some(offset),
            ..member
        }
    }

    /// Appends members that fill a gap, in a struct that is aligned to `alignment` without them.
    fn pad(&mut self, members: &mut Vec<Member>, gap: Range<u32>, alignment: u32) {
        /// A longer run of scalars becomes an array.
        const MOST_SCALARS: u32 = 64;
        let name = Some(self.module.names.intern("padding"));
        let widest = if self.keeps_sizes {
            alignment
        } else {
            VEC4_BYTES
        };
        let mut from = gap.start;
        while from < gap.end {
            let room = gap.end - from;
            let fits = |bytes: u32| bytes <= widest.min(room) && from.is_multiple_of(bytes);
            let (mut ty, bytes) = if fits(VEC4_BYTES) {
                (Type::VEC4, VEC4_BYTES)
            } else if fits(WORD_BYTES) {
                (Type::FLOAT, WORD_BYTES)
            } else {
                // Only a buffer that holds halves has such a gap.
                (Scalar::Half.into(), WORD_BYTES / 2)
            };
            let mut count = 1;
            let is_long = bytes == widest.min(WORD_BYTES) && room / bytes > MOST_SCALARS;
            if ty == Type::VEC4 || (is_long && widest < VEC4_BYTES) {
                count = room / bytes;
                ty = self.module.types.intern(TypeKind::Array {
                    element: ty,
                    length: ArrayLength::Fixed(count),
                    stride: Some(bytes),
                });
            }
            members.push(Member {
                offset: Some(from),
                ..Member::new(name, ty)
            });
            from += count * bytes;
        }
    }
}

pub fn is_about_matrices(decoration: &Decoration) -> bool {
    matches!(
        decoration.kind,
        Kind::MatrixStride | Kind::RowMajor | Kind::ColMajor
    )
}
