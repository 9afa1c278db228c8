//! A stage's inputs and outputs, with their locations and interpolation.

use super::types::flags;
use super::{Home, Lowerer};
use crate::attributes::{BlockAttributes, Varying};
use crate::tree::{Storage, Tree, Variable, VariableId};
use crate::types::layout::locations;
use crate::types::{Length, Member, StructId, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::{BuiltIn, Decoration as Kind, StorageClass};
use shaderscope_ir::{self as ir, Decoration, Op, Scalar, Value};

/// The place that no two inputs, and no two outputs, can share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    location: u32,
    component: u32,
    blend_source: u32,
}

impl Slot {
    fn of(variable: &Variable, location: u32) -> Self {
        let varying = &variable.attributes.varying;
        Self {
            location,
            component: varying.component.unwrap_or(0),
            blend_source: varying.blend_source.unwrap_or(0),
        }
    }
}

/// The decorations of an input or an output, other than its location.
pub fn decorations(varying: &Varying) -> Vec<Decoration> {
    let interpolation = varying.interpolation;
    let mut decorations: Vec<Decoration> = flags([
        (interpolation.is_flat, Kind::Flat),
        (interpolation.is_linear, Kind::NoPerspective),
        (interpolation.is_explicit, Kind::PerVertexKHR),
        (interpolation.is_at_centroid, Kind::Centroid),
        (interpolation.is_at_sample, Kind::Sample),
        (varying.is_per_patch, Kind::Patch),
        (varying.is_per_primitive, Kind::PerPrimitiveEXT),
        (varying.is_invariant, Kind::Invariant),
    ])
    .collect();
    let mut add = |kind, number: Option<u32>| {
        if let Some(number) = number {
            decorations.push(Decoration::number(kind, number));
        }
    };
    add(Kind::Component, varying.component);
    add(Kind::Index, varying.blend_source);
    add(Kind::Stream, varying.stream);
    if let Some(capture) = varying.capture {
        add(Kind::Offset, Some(capture.offset));
        add(Kind::XfbBuffer, capture.buffer);
        add(Kind::XfbStride, capture.stride);
    }
    decorations
}

impl Lowerer<'_> {
    /// Declares the inputs or the outputs. Those without a location follow all those with one, in
    /// the order of their declarations.
    pub(super) fn varyings(&mut self, ids: &[VariableId], class: StorageClass) {
        let tree = self.tree;
        let mut next_location = 0;
        let mut used_slots = FxHashSet::default();
        for &id in ids {
            let variable = &tree[id];
            if let Some(location) = variable.attributes.varying.location {
                let end = location.saturating_add(location_count(tree, variable));
                next_location = next_location.max(end);
                if variable.is_used {
                    used_slots.insert(Slot::of(variable, location));
                }
            }
        }
        let mut holders = FxHashMap::default();
        for &id in ids {
            if !is_declared_whole(tree, id) {
                continue;
            }
            let variable = &tree[id];
            let mut decorations = decorations(&variable.attributes.varying);
            if class == StorageClass::Input && lacks_flat(tree, variable) {
                decorations.push(Decoration::flag(Kind::Flat));
            }
            if variable.attributes.memory.is_volatile {
                decorations.push(Decoration::flag(Kind::Volatile));
            }
            let block = tree.types.as_block(variable.ty);
            if let Some(built_in) = variable.built_in {
                decorations.push(Decoration::built_in(built_in));
            } else if !block.is_some_and(|block| has_member_locations(&tree.types[block].members)) {
                let given = variable.attributes.varying.location;
                let location = given.unwrap_or(next_location);
                if given.is_none() {
                    next_location = location.saturating_add(location_count(tree, variable));
                }
                let slot = Slot::of(variable, location);
                // The source may let an unused variable share a location, but no target does.
                if !variable.is_used && (used_slots.contains(&slot) || holders.contains_key(&slot))
                {
                    continue;
                }
                if let Some(holder) = holders.insert(slot, id)
                    && self.is_whole_stage
                {
                    let name = &tree.names[tree[holder].name];
                    self.fail(
                        variable.span,
                        format!("location {location} is taken by `{name}`"),
                    );
                }
                decorations.push(Decoration::number(Kind::Location, location));
            }
            let pointer = self.declare(id, class, None);
            self.builder.module.set_decorations(pointer, decorations);
        }
    }

    /// Decorates the members of a block of inputs or outputs. SPIR-V wants a location either on the
    /// block or on every member, so if one member has a location, all get one.
    pub(super) fn decorate_varying_members(
        &self,
        block: &BlockAttributes,
        members: &[Member],
        lowered: &mut [ir::Member],
    ) {
        let is_placed = has_member_locations(members);
        let mut next_location = block.location.unwrap_or(0);
        for (member, lowered) in members.iter().zip(lowered) {
            let varying = &member.attributes.varying;
            lowered.decorations.extend(decorations(varying));
            let location = varying.location.unwrap_or(next_location);
            if is_placed {
                lowered
                    .decorations
                    .push(Decoration::number(Kind::Location, location));
            }
            next_location = location.saturating_add(locations(&self.tree.types, member.ty));
        }
    }

    /// A member of a built-in array of vertices, as an array of its own: `gl_in[i].gl_Position`
    /// becomes `gl_Position[i]`. Only members that are used get one, as some need features that a
    /// GPU may lack.
    pub(super) fn vertex_member(
        &mut self,
        id: VariableId,
        block: StructId,
        position: u32,
    ) -> Value {
        if let Some(&pointer) = self.vertex_members.get(&(id, position)) {
            return pointer;
        }
        let variable = &self.tree[id];
        let member = &self.tree.types[block].members[position as usize];
        let array = self.tree.types.as_array(variable.ty);
        let length = array.map_or(Length::Unsized, |array| array.length);
        let class = if variable.storage == Storage::Input {
            StorageClass::Input
        } else {
            StorageClass::Output
        };
        let element = self.value_type(member.ty);
        let ty = self.array_type(element, length, None);
        let pointer = self.in_globals(|lowerer| lowerer.global(member.name, class, ty));
        if let Some(built_in) = member.built_in {
            self.builder
                .module
                .decorate(pointer, Decoration::built_in(built_in));
        }
        for decoration in flags([
            (
                variable.attributes.varying.is_per_primitive,
                Kind::PerPrimitiveEXT,
            ),
            (member.attributes.varying.is_invariant, Kind::Invariant),
        ]) {
            self.builder.module.decorate(pointer, decoration);
        }
        self.vertex_members.insert((id, position), pointer);
        pointer
    }

    /// Vulkan always puts a pixel's centre at a half. A shader that wants whole numbers reads a
    /// shifted copy of its position.
    pub(super) fn shift_pixel_center(&mut self) {
        let wants_shift = |(_, variable): &(_, &Variable)| {
            variable.built_in == Some(BuiltIn::FragCoord)
                && variable.attributes.varying.has_integer_centers
        };
        let Some((id, _)) = self.tree.variables.iter().find(wants_shift) else {
            return;
        };
        let Some(Home::Pointer(input)) = self.homes[id] else {
            return;
        };
        let half = Scalar::Float.encode(0.5);
        let operands = [
            self.builder.load(input),
            self.builder
                .module
                .constant(ir::Type::VEC4, &[half, half, 0, 0]),
        ];
        let shifted = self.builder.op(Op::Sub, &operands);
        let copy = self.in_globals(|lowerer| lowerer.declare(id, StorageClass::Private, None));
        self.builder.store(copy, shifted);
    }
}

fn has_member_locations(members: &[Member]) -> bool {
    members
        .iter()
        .any(|member| member.attributes.varying.location.is_some())
}

fn location_count(tree: &Tree, variable: &Variable) -> u32 {
    match tree.types.as_array(variable.ty) {
        Some(array) if variable.attributes.varying.is_vertex_array => {
            locations(&tree.types, array.element)
        }
        _ => locations(&tree.types, variable.ty),
    }
}

/// Whether an input is not marked flat, though Vulkan cannot interpolate its integers or doubles.
fn lacks_flat(tree: &Tree, input: &Variable) -> bool {
    let is_discrete = |scalar| !matches!(scalar, Scalar::Float | Scalar::Half | Scalar::Bool);
    tree.stage.is_fragment()
        && tree.types.as_block(input.ty).is_none()
        && tree.types.contents(input.ty).has(is_discrete)
        && !input.attributes.varying.interpolation.is_flat
}

/// Whether an input or output becomes one variable. A built-in that nothing uses becomes none, and
/// a built-in array of vertices becomes one for each member.
fn is_declared_whole(tree: &Tree, id: VariableId) -> bool {
    let variable = &tree[id];
    let has_members = matches!(tree.types.innermost(variable.ty), Type::Struct(_));
    !tree.is_built_in(id) || (variable.is_used && !has_members)
}
