//! A stage's inputs and outputs, with their locations and interpolation.

use super::types::flags;
use super::{Home, Lowerer};
use crate::attributes::{BlockAttributes, Varying};
use crate::tree::{Storage, VariableId};
use crate::types::layout::locations;
use crate::types::{Length, Member, StructId, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::{BuiltIn, Decoration as Kind, StorageClass};
use shaderscope_ir::{self as ir, Decoration, Op, Scalar, Value};

/// The decorations of an input or an output, other than its location.
fn decorations(varying: &Varying) -> Vec<Decoration> {
    let interpolation = varying.interpolation;
    let mut decorations: Vec<Decoration> = flags([
        (interpolation.is_flat, Kind::Flat),
        (interpolation.is_linear, Kind::NoPerspective),
        (interpolation.is_explicit, Kind::PerVertexKHR),
        (interpolation.is_at_centroid, Kind::Centroid),
        (interpolation.is_at_sample, Kind::Sample),
        (varying.is_per_patch, Kind::Patch),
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
    /// Those without a location follow those with one, in the order of their declarations.
    pub(super) fn varyings(&mut self, ids: &[VariableId], class: StorageClass) {
        let tree = self.tree;
        let extent = |id: VariableId| {
            let per_vertex = tree
                .types
                .as_array(tree[id].ty)
                .filter(|_| tree[id].attributes.varying.is_vertex_array);
            locations(
                &tree.types,
                per_vertex.map_or(tree[id].ty, |array| array.element),
            )
        };
        let ends = ids.iter().filter_map(|&id| {
            Some(
                tree[id]
                    .attributes
                    .varying
                    .location?
                    .saturating_add(extent(id)),
            )
        });
        let (mut next, mut holders) = (ends.max().unwrap_or(0), FxHashMap::default());
        let place_of = |id: VariableId, location: u32| {
            let [component, index] = [
                tree[id].attributes.varying.component,
                tree[id].attributes.varying.blend_source,
            ];
            (location, component.unwrap_or(0), index.unwrap_or(0))
        };
        let used = ids.iter().filter(|&&id| tree[id].is_used);
        let wanted: FxHashSet<_> = used
            .filter_map(|&id| Some(place_of(id, tree[id].attributes.varying.location?)))
            .collect();
        for &id in ids.iter().filter(|&&id| self_standing(tree, id)) {
            let variable = &tree[id];
            let mut decorations = decorations(&variable.attributes.varying);
            let is_discrete = tree
                .types
                .contents(variable.ty)
                .has(|scalar| !matches!(scalar, Scalar::Float | Scalar::Bool));
            let block = tree.types.as_block(variable.ty);
            let is_interpolated =
                class == StorageClass::Input && tree.stage.is_fragment() && block.is_none();
            if is_interpolated && is_discrete && !variable.attributes.varying.interpolation.is_flat
            {
                decorations.push(Decoration::flag(Kind::Flat));
            }
            if let Some(built_in) = variable.built_in {
                decorations.push(Decoration::built_in(built_in));
            } else if !block.is_some_and(|block| has_member_locations(&tree.types[block].members)) {
                let location = variable.attributes.varying.location.unwrap_or_else(|| {
                    let after = next.saturating_add(extent(id));
                    std::mem::replace(&mut next, after)
                });
                let place = place_of(id, location);
                // GLSL lets an unused variable share a location, and no target does.
                if !variable.is_used && (wanted.contains(&place) || holders.contains_key(&place)) {
                    continue;
                }
                if let Some(holder) = holders.insert(place, id).filter(|_| self.is_whole_stage) {
                    let message = format!(
                        "location {location} is taken by `{}`",
                        &tree.names[tree[holder].name]
                    );
                    self.fail(variable.span, message);
                }
                decorations.push(Decoration::number(Kind::Location, location));
            }
            let pointer = self.declare(id, class, None);
            self.builder.module.set_decorations(pointer, decorations);
        }
    }

    /// In SPIR-V either the block has a location or every member has.
    pub(super) fn decorate_varying_members(
        &self,
        block: &BlockAttributes,
        members: &[Member],
        lowered: &mut [ir::Member],
    ) {
        let (is_placed, mut next) = (has_member_locations(members), block.location.unwrap_or(0));
        for (member, lowered) in members.iter().zip(lowered) {
            lowered
                .decorations
                .extend(decorations(&member.attributes.varying));
            let location = member.attributes.varying.location.unwrap_or(next);
            lowered
                .decorations
                .extend(is_placed.then(|| Decoration::number(Kind::Location, location)));
            next = location.saturating_add(locations(&self.tree.types, member.ty));
        }
    }

    /// A member of `gl_in` or `gl_out`, as an array with an element for each vertex. Only those that are used are
    /// declared, as some need features that a GPU may lack.
    pub(super) fn vertex_member(
        &mut self,
        id: VariableId,
        block: StructId,
        position: u32,
    ) -> Value {
        if let Some(&pointer) = self.vertex_members.get(&(id, position)) {
            return pointer;
        }
        let (variable, member) = (
            &self.tree[id],
            &self.tree.types[block].members[position as usize],
        );
        let length = self
            .tree
            .types
            .as_array(variable.ty)
            .map_or(Length::Unsized, |array| array.length);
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
        *self.vertex_members.entry((id, position)).or_insert(pointer)
    }

    /// Vulkan always puts a pixel's centre at a half, so for `pixel_center_integer` the shader reads a shifted copy.
    pub(super) fn shift_pixel_center(&mut self) {
        let wants_shift = |(_, variable): &(_, &crate::tree::Variable)| {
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

/// Whether the variable is declared as it stands: all but `gl_in`, `gl_out`, and built-ins that nothing uses.
fn self_standing(tree: &crate::tree::Tree, id: VariableId) -> bool {
    let variable = &tree[id];
    let is_built_in = tree.scopes[variable.scope].parent.is_none();
    !is_built_in
        || (variable.is_used && !matches!(tree.types.innermost(variable.ty), Type::Struct(_)))
}
