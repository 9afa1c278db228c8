//! Places, which C calls lvalues: what a variable and the indexes, members and swizzles after it
//! name.
//!
//! Making a place evaluates its indexes and reads nothing else. So `a[i++].xy += v` steps `i` once,
//! and then loads and stores through the same place.

use super::{Home, Lowerer};
use crate::compute;
use crate::tree::{ExpressionId, ExpressionKind, Lanes, VariableId};
use crate::types::{Length, Type};
use shaderscope_ir::spirv::{Decoration as Kind, MemoryAccess, StorageClass};
use shaderscope_ir::{
    self as ir, Bits, Decoration, Detail, IS_COMPLETE, Indices, Op, Operand, Scalar, TypeKind,
    Value, Values, spirv,
};

#[derive(Clone)]
pub struct Place {
    /// A pointer if `is_pointer`, and else a plain value that can only be read.
    base: Value,
    is_pointer: bool,
    /// The path from the pointer to the part. A plain value is taken apart at once, and has none.
    indices: Values,
    /// The swizzle at the end of the path.
    lanes: Option<Lanes>,
}

impl Place {
    fn pointer(base: Value) -> Self {
        Self {
            base,
            is_pointer: true,
            indices: Values::new(),
            lanes: None,
        }
    }

    /// The pointer, and then each index.
    pub fn links(&self) -> impl Iterator<Item = Value> {
        std::iter::once(self.base).chain(self.indices.iter().copied())
    }

    pub fn from_links(links: &[Value]) -> Self {
        Self {
            indices: links[1..].into(),
            ..Self::pointer(links[0])
        }
    }

    fn value(base: Value) -> Self {
        Self {
            is_pointer: false,
            ..Self::pointer(base)
        }
    }
}

impl Lowerer<'_> {
    /// Evaluates the indexes, and reads nothing else yet.
    pub(super) fn place(&mut self, id: ExpressionId) -> Place {
        if let Some(constant) = self.constant(id) {
            return Place::value(constant);
        }
        match self.tree[id].kind {
            ExpressionKind::Variable(variable) => self.home(variable),
            ExpressionKind::Index(whole, index) => self.element(whole, index),
            ExpressionKind::Member(whole, position) => self.member(whole, position),
            ExpressionKind::Dereference(pointer) => self.pointee(pointer),
            ExpressionKind::Swizzle(vector, ref chosen) => {
                let mut place = self.place(vector);
                let mut lanes = chosen.clone();
                // Two swizzles in a row are one: `v.zyx.xy` is `v.zy`.
                if let Some(earlier) = &place.lanes {
                    for lane in &mut lanes {
                        *lane = earlier[usize::from(*lane)];
                    }
                }
                place.lanes = Some(lanes);
                place
            }
            _ => Place::value(self.value(id)),
        }
    }

    fn home(&mut self, id: VariableId) -> Place {
        match (self.homes[id], self.tree[id].initializer) {
            (Some(Home::Value(value)), _) => Place::value(value),
            (Some(Home::Place(position)), _) => self.pointees[position].clone(),
            (_, Some(initializer)) if self.is_in_globals() => {
                Place::value(self.specialized_value(initializer))
            }
            (Some(Home::Pointer(pointer)), _) => Place::pointer(pointer),
            (Some(Home::Member(block, position)), _) => self.step(Place::pointer(block), position),
            // Its declaration is in code that cannot be reached, such as before a `case`.
            (None, _) => {
                let ty = self.value_type(self.tree[id].ty);
                Place::pointer(self.builder.temporary(ty, None))
            }
        }
    }

    /// One part, at a constant position.
    fn step(&mut self, mut place: Place, position: u32) -> Place {
        match &mut place.lanes {
            Some(lanes) => *lanes = Lanes::from_slice(&[lanes[position as usize]]),
            None if place.is_pointer => {
                place.indices.push(self.builder.module.int(position as i32))
            }
            None => place.base = self.builder.extract(place.base, &[position]),
        }
        place
    }

    fn member(&mut self, whole: ExpressionId, position: u32) -> Place {
        let tree = self.tree;
        let (place, id) = match (tree[whole].ty, &tree[whole].kind) {
            (Type::Reference(id), _) => {
                let reference = self.value(whole);
                let block = tree.types[id].block;
                if IS_COMPLETE && let Some(bytes) = block.and_then(|it| it.reference_alignment) {
                    self.alignments.insert(self.builder.ty(reference), bytes);
                }
                (Place::pointer(reference), id)
            }
            (Type::Struct(block), &ExpressionKind::Index(array, vertex))
                if self.is_built_in_block(array) =>
            {
                let Some(variable) = tree.root(array) else {
                    return self.place(whole);
                };
                let indices = Values::from([self.value(vertex)]);
                return Place {
                    indices,
                    ..Place::pointer(self.vertex_member(variable, block, position))
                };
            }
            (Type::Struct(id), _) => (self.place(whole), id),
            _ => return self.place(whole),
        };
        self.step(place, self.data_position(id, position))
    }

    fn is_built_in_block(&self, array: ExpressionId) -> bool {
        let is_built_in = |variable| self.tree.is_built_in(variable);
        self.tree.types.as_block(self.tree[array].ty).is_some()
            && self.tree.root(array).is_some_and(is_built_in)
    }

    fn element(&mut self, whole: ExpressionId, index: ExpressionId) -> Place {
        let mut place = self.place(whole);
        let ty = self.tree[whole].ty;
        if IS_COMPLETE && let Some(matrix) = self.tree.types.as_cooperative(ty) {
            return self.own_component(place, matrix.element, index);
        }
        if let Some(&[position]) = self.tree.fixed_constant(index) {
            return self.step(place, position as u32);
        }
        let indexed = self.tree.types.indexed(ty);
        let length = indexed.map_or(Length::Unsized, |(_, length)| length);
        let mut index = self.index(index, length);
        // An index into a swizzle first looks up which lane of the vector it means.
        if let Some(lanes) = place.lanes.take() {
            let components: Vec<Bits> = lanes.iter().map(|&lane| lane.into()).collect();
            let table = self.builder.module.constant(
                ir::Type::vector(Scalar::Int, lanes.len() as u8),
                &components,
            );
            index = self.builder.op(Op::ExtractLane, &[table, index]);
        }
        if !place.is_pointer && self.builder.ty(place.base).is_vector() {
            return Place::value(self.builder.op(Op::ExtractLane, &[place.base, index]));
        } else if !place.is_pointer {
            place = Place::pointer(self.spill(place.base, whole));
        }
        place.indices.push(index);
        place
    }

    /// One of the components that this invocation has of a cooperative matrix. The IR cannot look
    /// into that type, so the pointer comes from an opaque instruction.
    fn own_component(&mut self, matrix: Place, element: Scalar, index: ExpressionId) -> Place {
        let whole = if matrix.is_pointer {
            self.address(&matrix)
        } else {
            self.builder
                .temporary(self.builder.ty(matrix.base), Some(matrix.base))
        };
        let operands = [whole, self.value(index)];
        let module = &mut *self.builder.module;
        let class = module
            .storage_class(whole)
            .unwrap_or(StorageClass::Function);
        let ty = module.types.pointer(class, element.into());
        Place::pointer(self.opaque(
            spirv::Op::AccessChain,
            ty,
            &operands,
            vec![Operand::Next; 2],
        ))
    }

    /// An index, kept in range where the language promises that.
    pub(super) fn index(&mut self, index: ExpressionId, length: Length) -> Value {
        let value = self.value(index);
        let Length::Fixed(length) = length else {
            return value;
        };
        if !self.tree.semantics.clamps_indexes || self.builder.module.is_constant(value) {
            return value;
        }
        let ty = self.builder.ty(value);
        let [first, last] =
            [0, length - 1].map(|bound| self.builder.module.number(ty, bound.into()));
        self.at(self.tree[index].span);
        if ty == ir::Type::UINT {
            self.builder.op(Op::Min, &[value, last])
        } else {
            self.builder.op(Op::Clamp, &[value, first, last])
        }
    }

    /// Copies a value to memory, since a computed index needs a pointer. A constant is copied only
    /// once, to a global.
    fn spill(&mut self, value: Value, source: ExpressionId) -> Value {
        let ty = self.builder.ty(value);
        if self.is_in_globals() {
            self.fail(
                self.tree[source].span,
                "Vulkan cannot compute a size by indexing with a specialization constant",
            );
        } else if !self.builder.module.is_constant(value) {
            return self.builder.temporary(ty, Some(value));
        } else if let Some(&table) = self.tables.get(&value) {
            return table;
        }
        let detail = Detail::Variable {
            source: None,
            zeroed: false,
        };
        let table = self.in_globals(|lowerer| {
            lowerer
                .builder
                .var(StorageClass::Private, ty, Some(value), detail)
        });
        let name = self
            .tree
            .root(source)
            .map(|variable| self.tree[variable].name);
        self.builder.module.suggest_name(table, name);
        self.tables.insert(value, table);
        table
    }

    /// A pointer to a part. A computed choice among resources is marked as non-uniform, if the
    /// source has such choices.
    pub(super) fn access(&mut self, pointer: Value, indices: &[Value]) -> Value {
        let Some(&first) = indices.first() else {
            return pointer;
        };
        let part = self.builder.access(pointer, indices);
        let module = &mut *self.builder.module;
        if self.tree.semantics.has_non_uniform_indexes
            && !module.is_constant(first)
            && matches!(
                module.storage_class(pointer),
                Some(
                    StorageClass::UniformConstant
                        | StorageClass::Uniform
                        | StorageClass::StorageBuffer
                )
            )
        {
            module.decorate(part, Decoration::flag(Kind::NonUniform));
        }
        part
    }

    /// A pointer to the place itself, or to its one lane.
    pub(super) fn address(&mut self, place: &Place) -> Value {
        let mut indices = place.indices.clone();
        if let Some(&[lane]) = place.lanes.as_deref() {
            indices.push(self.builder.module.int(lane.into()));
        }
        self.access(place.base, &indices)
    }

    /// An access through a buffer reference must state an alignment. That of the widest scalar in
    /// what it points to holds under every layout, but a GPU loads more at once if it knows better.
    fn memory_operands(&self, pointer: Value) -> Detail {
        let types = &self.builder.module.types;
        let Some((StorageClass::PhysicalStorageBuffer, pointee)) =
            types.as_pointer(self.builder.ty(pointer))
        else {
            return Detail::None;
        };
        let mut alignment = types.widest_scalar_bytes(pointee);
        if IS_COMPLETE && let Some(promised) = self.promised_alignment(pointer) {
            alignment = alignment.max(promised);
        }
        Detail::Memory(vec![
            Operand::Literal(MemoryAccess::ALIGNED.bits()),
            Operand::Literal(alignment),
        ])
    }

    /// The largest power of two that divides both the reference and each step from it to `pointer`.
    fn promised_alignment(&self, pointer: Value) -> Option<u32> {
        let module = &*self.builder.module;
        let access = module.made_by(pointer, Op::Access)?;
        let reference = module.ty(access.operands[0]);
        let mut bits = *self.alignments.get(&reference)?;
        let mut ty = module.types.pointee(reference)?;
        for &index in &access.operands[1..] {
            let position = module.as_index(index);
            bits |= match module.types.kind(ty) {
                TypeKind::Struct(id) => module.types[id].members[position? as usize].offset?,
                TypeKind::Array { stride, .. } => stride?.wrapping_mul(position.unwrap_or(1)),
                _ => return None,
            };
            ty = module.accessed_type(ty, &[index])?;
        }
        Some(1 << bits.trailing_zeros())
    }

    /// Reads a place whose type in the tree is `ty`.
    pub(super) fn load(&mut self, place: &Place, ty: Type) -> Value {
        let mut value = place.base;
        if place.is_pointer {
            let pointer = self.access(place.base, &place.indices);
            value = self
                .builder
                .detailed(Op::Load, &[pointer], self.memory_operands(pointer));
        }
        value = self.choose_lanes(value, place);
        let ty = self.value_type(ty);
        self.relayout(value, ty)
    }

    /// Applies the place's swizzle to the value of the whole.
    pub(super) fn choose_lanes(&mut self, value: Value, place: &Place) -> Value {
        match &place.lanes {
            Some(lanes) if self.builder.ty(value).is_vector() => self.builder.swizzle(
                value,
                &lanes.iter().map(|&lane| lane.into()).collect::<Indices>(),
            ),
            Some(lanes) => self.builder.splat(value, lanes.len() as u8),
            None => value,
        }
    }

    /// A pointer to the whole of what the place's swizzle chooses from.
    pub(super) fn whole_address(&mut self, place: &Place) -> Value {
        self.access(place.base, &place.indices)
    }

    /// Stores what a callee wrote in an argument of type `ty`, which may need converting.
    pub(super) fn store_converted(&mut self, place: &Place, value: Value, ty: Type) {
        let value = match ty.shape() {
            Some(shape) => compute::construct(&mut self.builder, shape, &[value]),
            None => value,
        };
        self.store(place, value);
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) {
        let is_whole_scalar = || {
            let whole = self
                .builder
                .module
                .types
                .pointee(self.builder.ty(place.base));
            whole
                .and_then(|whole| self.builder.module.accessed_type(whole, &place.indices))
                .is_some_and(|ty| !ty.is_vector())
        };
        match place.lanes.as_deref() {
            Some(&[_]) if !is_whole_scalar() => {
                let pointer = self.address(place);
                self.store_at(pointer, value);
            }
            Some(lanes @ [_, _, ..]) => {
                let pointer = self.whole_address(place);
                self.store_lanes(pointer, lanes, value);
            }
            _ => {
                let pointer = self.whole_address(place);
                self.store_at(pointer, value);
            }
        }
    }

    fn store_at(&mut self, pointer: Value, value: Value) {
        let pointee = self.builder.module.types.pointee(self.builder.ty(pointer));
        let stored = match pointee {
            Some(ty) => self.relayout(value, ty),
            None => value,
        };
        self.builder
            .inst(Op::Store, &[pointer, stored], self.memory_operands(pointer));
    }

    /// Stores through a swizzle of several lanes.
    fn store_lanes(&mut self, pointer: Value, lanes: &[u8], value: Value) {
        let Some((class, vector)) = self
            .builder
            .module
            .types
            .as_pointer(self.builder.ty(pointer))
        else {
            return;
        };
        let count = vector.lanes().unwrap_or(0);
        let source_of = |lane: u8| {
            lanes
                .iter()
                .position(|&other| other == lane)
                .map(|position| position as u32)
        };
        if usize::from(count) == lanes.len() {
            // Every lane is written, so the old value does not matter.
            let order: Indices = (0..count).filter_map(source_of).collect();
            let ordered = if order.is_sorted() {
                value
            } else {
                self.builder.swizzle(value, &order)
            };
            self.store_at(pointer, ordered);
        } else if matches!(class, StorageClass::Function | StorageClass::Private) {
            // The new lanes are merged into the old vector.
            let order = (0..count)
                .map(|lane| {
                    source_of(lane).map_or(lane.into(), |position| u32::from(count) + position)
                })
                .collect();
            let old = self.builder.load(pointer);
            let merged = self
                .builder
                .detailed(Op::Swizzle, &[old, value], Detail::Indices(order));
            self.builder.store(pointer, merged);
        } else {
            // Other invocations may be writing the other lanes, so each is stored alone.
            for (position, &lane) in (0..).zip(lanes) {
                let lane = self.builder.module.int(lane.into());
                let part = self.builder.extract(value, &[position]);
                let pointer = self.builder.access(pointer, &[lane]);
                self.store_at(pointer, part);
            }
        }
    }

    /// The length of the array that ends a buffer. The IR asks for it by the block and the member.
    pub(super) fn runtime_length(&mut self, array: ExpressionId) -> Value {
        let mut place = self.place(array);
        let member = place
            .indices
            .pop()
            .and_then(|member| self.builder.module.as_index(member));
        let block = self.whole_address(&place);
        let member = Detail::Indices(member.into_iter().collect());
        self.builder.detailed(Op::ArrayLength, &[block], member)
    }
}
