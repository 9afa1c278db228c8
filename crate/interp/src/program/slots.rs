//! Finds the parts of each global variable that the host can set and read by name.

use super::layout::{Layout, scalars_of};
use shaderscope_ir::spirv::{BuiltIn, Decoration as Kind, StorageClass};
use shaderscope_ir::{Decorations, Member, Module, Scalar, Type, TypeKind, Value, limits};

/// In a variable up to this size, an array of structs has a slot for each member of each element.
/// In a larger one the whole array is one slot.
const MOST_SPLIT_COMPONENTS: usize = 4096;

/// A uniform, a member of a buffer, a texture, an input or an output.
#[derive(Clone, Debug)]
pub struct Slot {
    /// As reflection spells it: `iTime`, `light.color`, `lights[1].color`. A block's own name is
    /// left out.
    pub name: String,
    pub class: StorageClass,
    /// The slot's type, or that of one element if it is an array.
    pub element: Type,
    /// The kind of each component of one element.
    pub scalars: Vec<Scalar>,
    /// How many components the whole slot has; `None` for an array that is as long as what is
    /// written to it.
    pub components: Option<usize>,
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    /// The index of its global variable.
    pub(crate) buffer: usize,
    /// Where it starts in that variable, in components.
    pub(crate) offset: usize,
}

pub struct SlotFinder<'a, 'm> {
    pub module: &'m Module,
    pub layout: &'a mut Layout<'m>,
    pub slots: &'a mut Vec<Slot>,
}

impl SlotFinder<'_, '_> {
    pub fn global(&mut self, variable: Value, buffer: usize) {
        let Some((class, ty)) = self.module.types.as_pointer(self.module.ty(variable)) else {
            return;
        };
        let is_block = self.module.types.as_struct(ty).is_some_and(|definition| {
            definition.decorations.has(Kind::Block) || definition.decorations.has(Kind::BufferBlock)
        });
        let (ty, name) = match self.module.wrapped_buffer(variable, ty) {
            Some((member, name)) => (member.ty, name.into()),
            None if is_block => (ty, String::new()),
            None => (ty, self.module.name(variable).unwrap_or_default().into()),
        };
        let decorations = self.module.decorations(variable);
        let built_in = decorations.built_in();
        let location = decorations.number(Kind::Location);
        let whole = Slot {
            name,
            class,
            element: ty,
            scalars: Vec::new(),
            components: None,
            built_in,
            location,
            buffer,
            offset: 0,
        };
        if !matches!(class, StorageClass::Private | StorageClass::Workgroup) {
            let splits = self.layout.size(ty) <= MOST_SPLIT_COMPONENTS;
            self.part(whole, splits);
        }
    }

    /// Adds `slot`, or the slots of its parts if it is a struct or an array of structs.
    fn part(&mut self, mut slot: Slot, splits_arrays: bool) {
        let types = &self.module.types;
        let ty = slot.element;
        let size = self.layout.size(ty);
        let is_unsized = self.layout.length(ty).is_none();
        while let TypeKind::Array { element, .. } = types.kind(slot.element) {
            slot.element = element;
        }
        match types.kind(ty) {
            TypeKind::Struct(id) => self.members(slot, &types[id].members, splits_arrays),
            TypeKind::Array { element, .. }
                if splits_arrays && size > 0 && types.as_struct(slot.element).is_some() =>
            {
                for (index, offset) in (slot.offset..slot.offset + size)
                    .step_by(self.layout.size(element))
                    .enumerate()
                {
                    self.part(
                        Slot {
                            name: format!("{}[{index}]", slot.name),
                            element,
                            offset,
                            ..slot.clone()
                        },
                        true,
                    );
                }
            }
            _ if types.components(slot.element) > limits::COMPONENTS => {}
            kind => {
                let is_unsized_array = is_unsized && matches!(kind, TypeKind::Array { .. });
                let components = if is_unsized_array { None } else { Some(size) };
                self.slots.push(Slot {
                    scalars: scalars_of(types, slot.element),
                    components,
                    ..slot
                });
            }
        }
    }

    fn members(&mut self, mut whole: Slot, members: &[Member], splits_arrays: bool) {
        for (index, member) in members.iter().enumerate() {
            let name = self.module.member_path(&whole.name, member, index);
            let size = self.layout.size(member.ty);
            if size > 0 || self.module.types.as_struct(member.ty).is_none() {
                let built_in = member.decorations.built_in();
                self.part(
                    Slot {
                        name,
                        element: member.ty,
                        built_in,
                        ..whole.clone()
                    },
                    splits_arrays,
                );
            }
            whole.offset += size;
        }
    }
}
