//! The last resort for a layout that no WGSL type has: the buffer becomes an array of 32-bit words,
//! and each access works out its own address. Direct3D's constant buffers need it where a member
//! lies in the padding of an array.
//!
//! ```text
//! %p = access %lights, 1, %i        %at: uint = add 4u, (mul %i, 3u)
//! %x: float = load %p         =>    %word: uint = load (access %lights, 0, %at)
//!                                   %x: float = bitcast %word
//! ```

use super::{MOST_COPIED_COMPONENTS, copy_refusal};
use crate::Context;
use crate::legalize::{globals, refuse};
use crate::rewrite::{Action, rewrite};
use shaderscope_ir::spirv::Decoration::{MatrixStride, RowMajor};
use shaderscope_ir::{
    ArrayLength, Builder, ByteSizes, Decorations, Detail, Inst, Member, Module, Op, Scalar,
    SideTable, StructType, Type, TypeKind, Value, Values,
};

const WORD_BYTES: u32 = 4;
/// An array in a uniform buffer has a stride of 16 bytes, so there the words come in fours.
const UNIFORM_LANES: u32 = 4;

/// A part of a buffer.
#[derive(Clone, Copy)]
struct Place {
    buffer: Value,
    is_uniform: bool,
    ty: Type,
    /// The index of its first word is the sum of these two.
    fixed_offset: u32,
    computed_offset: Option<Value>,
    /// In words, from one column of a matrix to the next, and from one lane of a vector to the
    /// next.
    column_stride: u32,
    lane_stride: u32,
}

/// Whether every scalar of a type is a word, at a whole number of words.
pub fn is_made_of_words(module: &Module, ty: Type) -> bool {
    let is_whole = |bytes: Option<u32>| bytes.is_some_and(|bytes| bytes.is_multiple_of(WORD_BYTES));
    let mut seen = SideTable::<Type, bool>::default();
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        if seen[ty] {
            continue;
        }
        seen[ty] = true;
        match module.types.kind(ty) {
            TypeKind::Shaped(shape) if !matches!(shape.scalar, Scalar::Bool | Scalar::Half) => {}
            TypeKind::Array {
                element, stride, ..
            } if is_whole(stride) => pending.push(element),
            TypeKind::Struct(id) => {
                for member in &module.types[id].members {
                    if !is_whole(member.offset)
                        || !is_whole(member.decorations.number(MatrixStride).or(Some(0)))
                    {
                        return false;
                    }
                    pending.push(member.ty);
                }
            }
            _ => return false,
        }
    }
    true
}

/// Turns the buffers into arrays of words. Each comes with whether it is a uniform buffer.
pub fn read_as_words(module: &mut Module, buffers: &[(Value, bool)], context: &mut Context) {
    let sizes = ByteSizes::of(module, 0);
    let mut places = SideTable::<Value, Option<Place>>::default();
    for &(buffer, is_uniform) in buffers {
        let ty = globals::pointee(module, buffer);
        places[buffer] = Some(Place {
            buffer,
            is_uniform,
            ty,
            fixed_offset: 0,
            computed_offset: None,
            column_stride: 0,
            lane_stride: 1,
        });
        declare_as_words(module, buffer, is_uniform, sizes.size(ty, &[]));
    }
    rewrite(module, |builder, inst| {
        redirect(builder, inst, &mut places, context)
    });
}

fn declare_as_words(module: &mut Module, buffer: Value, is_uniform: bool, bytes: u32) {
    let Some((class, ty)) = module.types.as_pointer(module.ty(buffer)) else {
        return;
    };
    let Some(block) = module.types.as_struct(ty).cloned() else {
        return;
    };
    let lanes = if is_uniform { UNIFORM_LANES } else { 1 };
    let stride = lanes * WORD_BYTES;
    let length = if is_uniform {
        ArrayLength::Fixed(bytes.div_ceil(stride).max(1))
    } else {
        ArrayLength::Runtime
    };
    let element = Type::vector(Scalar::Uint, lanes as u8);
    let words = module.types.intern(TypeKind::Array {
        element,
        length,
        stride: Some(stride),
    });
    let member = Member {
        offset: Some(0),
        ..Member::new(Some(module.names.intern("words")), words)
    };
    let block = module.types.add_struct(StructType {
        members: vec![member],
        ..block
    });
    module[buffer].ty = module.types.pointer(class, block);
}

fn redirect(
    builder: &mut Builder,
    inst: Inst,
    places: &mut SideTable<Value, Option<Place>>,
    context: &mut Context,
) -> Action {
    let data = builder.module[inst].clone();
    let Some(mut place) = data.operands.iter().find_map(|&operand| places[operand]) else {
        return Action::Keep;
    };
    let span = data.location.span;
    match data.op {
        Op::Access => {
            for &index in &data.operands[1..] {
                place = place.part(builder, index);
            }
            places[data.results[0]] = Some(place);
        }
        Op::Load | Op::Store
            if builder.module.types.components(place.ty) > MOST_COPIED_COMPONENTS =>
        {
            context.diagnostics.push(copy_refusal(span));
        }
        Op::Load => return Action::Replace(place.load(builder)),
        Op::Store => place.store(builder, data.operands[1]),
        Op::ArrayLength => {
            return Action::Replace(place.part_at(builder, data.indices()[0]).length(builder));
        }
        Op::Bind => {}
        _ => context.diagnostics.push(refuse::refusal(
            span,
            "atomics in a buffer that is packed as tightly as this one",
        )),
    }
    Action::Remove
}

impl Place {
    fn part_at(self, builder: &mut Builder, index: u32) -> Place {
        let index = builder.module.uint(index);
        self.part(builder, index)
    }

    fn part(self, builder: &mut Builder, index: Value) -> Place {
        let module = &*builder.module;
        let stride = match module.types.kind(self.ty) {
            TypeKind::Struct(id) => {
                return self.member(
                    &module.types[id].members[module.as_index(index).unwrap_or(0) as usize],
                );
            }
            TypeKind::Array { stride, .. } => stride.unwrap_or(0) / WORD_BYTES,
            TypeKind::Shaped(shape) if shape.is_matrix() => self.column_stride,
            _ => self.lane_stride,
        };
        let mut part = Place {
            ty: module.types.part(self.ty, 0).unwrap_or(Type::VOID),
            ..self
        };
        if let Some(index) = module.as_index(index) {
            part.fixed_offset = self.fixed_offset.wrapping_add(index.wrapping_mul(stride));
            return part;
        }
        let index = builder.bitcast(index, Type::UINT);
        let stride = builder.module.uint(stride);
        let mut offset = builder.op(Op::Mul, &[index, stride]);
        if let Some(earlier) = self.computed_offset {
            offset = builder.op(Op::Add, &[earlier, offset]);
        }
        part.computed_offset = Some(offset);
        part
    }

    fn member(self, member: &Member) -> Place {
        let fixed_offset = self
            .fixed_offset
            .wrapping_add(member.offset.unwrap_or(0) / WORD_BYTES);
        let matrix_stride = member
            .decorations
            .number(MatrixStride)
            .map(|bytes| bytes / WORD_BYTES);
        let (column_stride, lane_stride) = match matrix_stride {
            Some(stride) if member.decorations.has(RowMajor) => (1, stride),
            Some(stride) => (stride, 1),
            None => (0, 1),
        };
        Place {
            ty: member.ty,
            fixed_offset,
            column_stride,
            lane_stride,
            ..self
        }
    }

    /// A pointer to the place's first word.
    fn pointer(self, builder: &mut Builder) -> Value {
        // The array of words is the buffer's member 0.
        let words = builder.module.uint(0);
        let fixed = builder.module.uint(self.fixed_offset);
        let path = match (self.computed_offset, self.is_uniform) {
            (None, false) => vec![words, fixed],
            (None, true) => {
                let numbers = [
                    0,
                    self.fixed_offset / UNIFORM_LANES,
                    self.fixed_offset % UNIFORM_LANES,
                ];
                numbers.map(|number| builder.module.uint(number)).to_vec()
            }
            (Some(computed), false) => vec![words, builder.op(Op::Add, &[computed, fixed])],
            (Some(computed), true) => {
                let operands = [
                    builder.op(Op::Add, &[computed, fixed]),
                    builder.module.uint(UNIFORM_LANES),
                ];
                vec![
                    words,
                    builder.op(Op::Div, &operands),
                    builder.op(Op::Mod, &operands),
                ]
            }
        };
        builder.access(self.buffer, &path)
    }

    fn load(self, builder: &mut Builder) -> Value {
        let Some(count) = builder.module.types.part_count(self.ty) else {
            let pointer = self.pointer(builder);
            let word = builder.load(pointer);
            return builder.bitcast(word, self.ty);
        };
        let parts: Values = (0..count)
            .map(|index| self.part_at(builder, index).load(builder))
            .collect();
        builder.construct(self.ty, &parts)
    }

    fn store(self, builder: &mut Builder, value: Value) {
        let Some(count) = builder.module.types.part_count(self.ty) else {
            let pointer = self.pointer(builder);
            let word = builder.bitcast(value, Type::UINT);
            builder.store(pointer, word);
            return;
        };
        for index in 0..count {
            let part = builder.extract(value, &[index]);
            self.part_at(builder, index).store(builder, part);
        }
    }

    /// The length of the unsized array at this place: as many elements as fit in the words after
    /// it.
    fn length(self, builder: &mut Builder) -> Value {
        let stride = self
            .part_at(builder, 1)
            .fixed_offset
            .wrapping_sub(self.fixed_offset);
        let start = builder.module.uint(self.fixed_offset);
        let stride = builder.module.uint(stride);
        let all = builder.detailed(Op::ArrayLength, &[self.buffer], Detail::Indices([0].into()));
        let after_start = builder.op(Op::Sub, &[all, start]);
        builder.op(Op::Div, &[after_start, stride])
    }
}
