//! Resources, and where they are bound.
//!
//! Direct3D has four sets of registers, so `t0` and `b0` are two slots. Vulkan and WebGPU have one
//! set of bindings. A resource gets its register's number as its binding if that is free, and else
//! the lowest that is.

use super::global::Global;
use super::scope::Entity;
use super::{Checker, attribute};
use crate::Register;
use crate::syntax::{Annotations, Attribute, Word};
use crate::types::{Class, Kind, Object, Ty};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::Span;
use shaderscope_ir::spirv::ImageFormat;
use shaderscope_tree::attributes::{BlockAttributes, Placement};
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::types::{Dimension, Length, Member, Opaque, Type};
use shaderscope_tree::{Storage, VariableId};

/// WebGPU's default limits.
const MOST_GROUPS: u32 = 4;
const MOST_BINDINGS: u32 = 1000;

#[derive(Clone, Copy)]
pub struct Bound {
    variable: VariableId,
    /// The letter of its register. A counter has none.
    class: Option<char>,
    number: Option<u32>,
    space: u32,
    /// The set and the binding that `[[vk::binding]]` gives.
    chosen: Option<(u32, u32)>,
    counter_binding: Option<u32>,
}

impl Bound {
    pub fn new(variable: VariableId, class: char) -> Self {
        Self {
            variable,
            class: Some(class),
            number: None,
            space: 0,
            chosen: None,
            counter_binding: None,
        }
    }
}

fn register_class(object: Object) -> char {
    match object.class {
        _ if object.is_writable => 'u',
        Class::Sampler | Class::ComparisonSampler | Class::Combined(_) => 's',
        Class::Constant => 'b',
        _ => 't',
    }
}

fn packing_of(object: Object) -> Packing {
    if matches!(object.class, Class::Constant | Class::TextureBuffer) {
        Packing::ConstantBuffer
    } else {
        Packing::Structured
    }
}

impl<'a> Checker<'a> {
    /// Its members take the registers from the one that it names on, each in its own class.
    pub(super) fn global_bundle(&mut self, global: Global<'a>) {
        let word = global.declarator.word();
        if self.types.is_unsized(global.ty) {
            self.unsupported(word.span, "an unbounded array of structs");
        }
        let mut taken = FxHashMap::<char, u32>::default();
        let mut members = 0;
        let bundle = self.make_bundle(
            word,
            global.ty,
            Self::is_bundle,
            &mut |checker, word, ty| {
                let Some(object) = checker.types.as_object(checker.types.innermost(ty)) else {
                    return checker.unsupported(
                        word.span,
                        "global structs that hold both resources and numbers",
                    );
                };
                let earlier = taken.entry(register_class(object)).or_default();
                let entity = checker.resource(Global { ty, ..global }, word, false, *earlier);
                *earlier += checker.types.components(ty) as u32;
                if let Some((_, binding)) = checker
                    .globals
                    .bound
                    .last_mut()
                    .and_then(|bound| bound.chosen.as_mut())
                {
                    *binding = binding.saturating_add(members);
                }
                members += 1;
                checker.entity_value(entity, word, word.span)
            },
        );
        self.declare(word, Entity::Alias(bundle));
    }

    /// `skipped` is how far its register is past the one that its declaration names.
    pub(super) fn resource(
        &mut self,
        global: Global<'a>,
        word: Word,
        is_push_constant: bool,
        skipped: u32,
    ) -> Entity {
        let Global {
            variables,
            declarator,
            mut ty,
            is_row_major,
        } = global;
        let attributes = &variables.attributes;
        let plain = Object {
            class: Class::Constant,
            element: ty,
            count: 0,
            is_writable: false,
            is_row_major,
            is_normalized: false,
        };
        let object = match self.types.as_object(self.types.innermost(ty)) {
            Some(object)
                if matches!(
                    object.class,
                    Class::InputPatch | Class::OutputPatch | Class::Stream(_)
                ) =>
            {
                return Entity::Alias(
                    self.fail(word.span, "a patch or a stream can only be a parameter"),
                );
            }
            Some(object) => object,
            None if self.is_complete(ty, word.span) => plain,
            None => return Entity::Alias(self.poison(word.span)),
        };
        if let Some(initializer) = &declarator.initializer {
            self.unsupported(
                initializer.span,
                "an initializer for a resource that is not `static`",
            );
        }
        if let Some((_, span)) = declarator.annotations.offset {
            self.report
                .error(span, "a resource cannot have `packoffset`");
        }
        if self
            .types
            .as_array(ty)
            .is_some_and(|(element, _)| self.types.as_array(element).is_some())
        {
            ty = self
                .unsupported(word.span, "arrays of arrays of resources")
                .ty;
        }
        let is_buffer = self.is_buffer(object);
        let id = self.add_variable(word, ty, self.storage_for(object));
        self.tree.variables[id].attributes.memory.is_coherent =
            variables.specifier.modifiers.has("globallycoherent");
        if is_buffer {
            self.describe_buffer(
                id,
                object,
                self.types.as_array(ty).map(|array| array.1),
                is_push_constant,
            );
        } else if matches!(object.class, Class::Texture(image) if image.dimension == Dimension::Subpass)
        {
            let index = self.number_in(attributes, "vk::input_attachment_index");
            if index.is_none() {
                self.report.error(
                    word.span,
                    "a subpass input needs `[[vk::input_attachment_index(…)]]`",
                );
            }
            self.tree.variables[id].attributes.resource.input_attachment = index;
        } else if object.is_writable {
            self.tree.variables[id].attributes.resource.format =
                Some(self.image_format(object, attributes, word.span));
        }
        if !is_push_constant {
            self.add_bound(
                id,
                register_class(object),
                attributes,
                &declarator.annotations,
            );
            if let Some(number) = self
                .globals
                .bound
                .last_mut()
                .and_then(|bound| bound.number.as_mut())
            {
                *number = number.saturating_add(skipped);
            }
        }
        Entity::Variable(id, ty)
    }

    pub(super) fn heap_variable(&mut self, object: Object, array: Ty, span: Span) -> VariableId {
        if let Some(&(_, id)) = self.globals.heaps.iter().find(|row| row.0 == object) {
            self.units[self.unit].globals.push(id);
            self.check_element_layout(object, span);
            return id;
        }
        let name = if register_class(object) == 's' {
            "SamplerDescriptorHeap"
        } else {
            "ResourceDescriptorHeap"
        };
        let word = self.made_up_word(name, span);
        let is_buffer = self.is_buffer(object);
        let id = self.add_variable(word, array, self.storage_for(object));
        if is_buffer {
            self.describe_buffer(id, object, Some(None), false);
        } else if object.is_writable {
            self.tree.variables[id].attributes.resource.format =
                Some(self.image_format(object, &[], span));
        }
        self.globals.heaps.push((object, id));
        id
    }

    /// Whether the host binds a block of memory for it.
    pub(super) fn is_buffer(&self, object: Object) -> bool {
        self.is_storage(object) || matches!(object.class, Class::Constant | Class::TextureBuffer)
    }

    fn storage_for(&self, object: Object) -> Storage {
        if self.is_buffer(object) && object.class != Class::Constant {
            Storage::Buffer
        } else {
            Storage::Uniform
        }
    }

    fn check_element_layout(&mut self, object: Object, span: Span) {
        let is_row_major = object.is_row_major || self.is_stored_transposed(object);
        self.check_layout(object.element, is_row_major, packing_of(object), span);
    }

    /// `array` has the length of an array of buffers.
    fn describe_buffer(
        &mut self,
        id: VariableId,
        object: Object,
        array: Option<Option<u32>>,
        is_push_constant: bool,
    ) {
        self.check_element_layout(object, self.tree[id].span);
        let is_storage_buffer = self.tree[id].storage == Storage::Buffer;
        let attributes = &mut self.tree.variables[id].attributes;
        attributes.memory.is_read_only = is_storage_buffer && !object.is_writable;
        attributes.placement = Placement {
            packing: Some(packing_of(object)),
            is_row_major: Some(!object.is_row_major),
            ..Placement::default()
        };
        attributes.resource.is_push_constant = is_push_constant;
        let contents = self.buffer_contents(object);
        self.shape_buffer(id, contents, array);
    }

    /// Gives a buffer that holds `ty` its type. Push constants and the elements of an array are blocks.
    pub(super) fn shape_buffer(
        &mut self,
        id: VariableId,
        mut ty: Type,
        array: Option<Option<u32>>,
    ) {
        let (name, span) = (self.tree[id].name, self.tree[id].span);
        let is_storage_buffer = self.tree[id].storage == Storage::Buffer;
        let attributes = &mut self.tree.variables[id].attributes;
        let (placement, is_push_constant) =
            (attributes.placement, attributes.resource.is_push_constant);
        attributes.resource.is_buffer = array.is_none() && !is_push_constant;
        if !attributes.resource.is_buffer {
            let members = match ty {
                Type::Struct(of) if array.is_none() => self.tree.types[of].members.clone(),
                _ if is_push_constant => {
                    return self.report.error(span, "push constants must be one struct");
                }
                _ => {
                    let mut only = Member::new(name, span, ty);
                    only.attributes.memory = attributes.memory;
                    vec![only]
                }
            };
            let block = self.tree.types.add_struct(
                Some(name),
                span,
                Some(BlockAttributes {
                    is_storage_buffer,
                    placement,
                    ..BlockAttributes::default()
                }),
            );
            self.tree.types.set_members(block, members);
            ty = Type::Struct(block);
            if let Some(length) = array {
                ty = self
                    .tree
                    .types
                    .array(ty, length.map_or(Length::Unsized, Length::Fixed));
            }
        }
        self.tree.variables[id].ty = ty;
    }

    /// The format that the source names, or else the one that holds the element exactly.
    fn image_format(
        &mut self,
        object: Object,
        attributes: &'a [Attribute],
        span: Span,
    ) -> ImageFormat {
        let lanes = match self.types.components(object.element) {
            _ if object.is_normalized => "",
            1 => "r",
            2 => "rg",
            3 if self.options.is_for_webgpu => "rgba",
            4 => "rgba",
            _ => "",
        };
        let suffix = match object.element.numeric().map(|numeric| numeric.kind) {
            Some(Kind::Float16) => "16f",
            Some(Kind::Int16) => "16i",
            Some(Kind::Uint16) => "16ui",
            _ if self.texel_kind(object) == Kind::Int => "32i",
            _ if self.texel_kind(object) == Kind::Uint => "32ui",
            _ => "32f",
        };
        let named = self
            .text_in(attributes, "vk::image_format")
            .map(|text| self.text(text).to_string());
        let wanted = match named.as_deref() {
            Some("r11g11b10f") => "r11fg11fb10f".into(),
            Some(text) => text.to_string(),
            None => format!("{lanes}{suffix}"),
        };
        let mut formats = (0..=ImageFormat::R8ui as u32).filter_map(ImageFormat::from_u32);
        let found = formats.find(|format| format!("{format:?}").to_lowercase() == wanted);
        if let (Some(text), None) = (named, found) {
            self.report
                .error(span, format!("`{text}` is not an image format"));
        }
        found.unwrap_or(ImageFormat::Unknown)
    }

    pub(super) fn add_bound(
        &mut self,
        variable: VariableId,
        class: char,
        attributes: &'a [Attribute],
        annotations: &Annotations,
    ) {
        let mut bound = Bound::new(variable, class);
        for register in &annotations.registers {
            match register.slot {
                Some((given, _)) if given != class && annotations.registers.len() > 1 => continue,
                Some((given, _)) if given != class => self.report.error(
                    register.span,
                    format!("this takes a register such as `{class}0`"),
                ),
                Some((_, number)) if bound.number.is_some_and(|first| first != number) => self
                    .report
                    .error(register.span, "this already has another register"),
                Some((_, number)) => bound.number = Some(number),
                None => {}
            }
            bound.space = register.space;
        }
        if let Some(attribute) = attribute::find(attributes, "vk::binding") {
            let set = if attribute.arguments.len() > 1 {
                self.attribute_number(attribute, 1)
            } else {
                Some(0)
            };
            bound.chosen = set.zip(self.attribute_number(attribute, 0));
        }
        bound.counter_binding = self.number_in(attributes, "vk::counter_binding");
        self.globals.bound.push(bound);
    }

    /// A counter goes in the set of its buffer. Those of the heap have a binding to themselves.
    pub(super) fn bind_counter(&mut self, counter: VariableId, buffer: VariableId) {
        let Some(&owner) = self
            .globals
            .bound
            .iter()
            .find(|bound| bound.variable == buffer)
        else {
            return self.globals.heap_counters.push(counter);
        };
        let set = owner.chosen.map_or(owner.space, |(set, _)| set);
        self.globals.bound.push(Bound {
            class: None,
            space: set,
            chosen: owner.counter_binding.map(|binding| (set, binding)),
            ..Bound::new(counter, 'u')
        });
    }

    /// Gives each resource its binding, and those that are reached their registers. The bindings
    /// count all that are declared, so that the entry points of one file agree on them.
    pub(super) fn bind(&mut self, reached: &FxHashSet<VariableId>) -> Vec<Register> {
        let mut all = std::mem::take(&mut self.globals.bound);
        self.assign_bindings(&all);
        // As in DXC, a resource that is not used leaves its register free.
        all.retain(|bound| bound.class.is_some() && reached.contains(&bound.variable));
        let count = |bound: &Bound| {
            self.tree
                .types
                .as_array(self.tree[bound.variable].ty)
                .filter(|_| !self.tree[bound.variable].attributes.resource.is_buffer)
                .and_then(|array| array.length.known())
                .unwrap_or(1)
        };
        // Each range of registers that the source names, after its class and its space.
        let mut taken: Vec<(Option<char>, u32, u32, u32)> = Vec::new();
        taken.extend(all.iter().filter_map(|bound| {
            Some((
                bound.class,
                bound.space,
                bound.number?,
                bound.number?.saturating_add(count(bound)),
            ))
        }));
        taken.sort();
        let mut next = FxHashMap::default();
        let mut registers = Vec::new();
        for bound in &all {
            let number = bound.number.unwrap_or_else(|| {
                let first: &mut u32 = next.entry((bound.class, bound.space)).or_default();
                for &(class, space, start, end) in &taken {
                    if (class, space) == (bound.class, bound.space)
                        && start < first.saturating_add(count(bound))
                        && end > *first
                    {
                        *first = end;
                    }
                }
                std::mem::replace(first, first.saturating_add(count(bound)))
            });
            let variable = &self.tree[bound.variable];
            registers.push(Register {
                resource: self.text(variable.name).into(),
                binding: variable.attributes.resource.binding.unwrap_or(0),
                class: bound.class.unwrap_or('u'),
                number,
                space: bound.space,
            });
        }
        registers
    }

    fn assign_bindings(&mut self, all: &[Bound]) {
        let is_for_webgpu = self.options.is_for_webgpu;
        let set_of = |wanted: u32| {
            if is_for_webgpu && wanted >= MOST_GROUPS {
                0
            } else {
                wanted
            }
        };
        let mut holders: FxHashMap<(u32, u32), Vec<Option<Opaque>>> = FxHashMap::default();
        let mut next_in_set: FxHashMap<u32, u32> = FxHashMap::default();
        let mut ordered = all.to_vec();
        ordered.sort_by_key(|bound| (bound.chosen.is_none(), bound.number.is_none()));
        let mut homeless = Vec::new();
        for bound in ordered {
            let variable = &mut self.tree.variables[bound.variable];
            let opaque = self.tree.types.as_opaque(variable.ty);
            let wish = bound
                .chosen
                .or(bound.number.map(|number| (bound.space, number)));
            let set = set_of(wish.map_or(bound.space, |(set, _)| set));
            variable.attributes.resource.set = set;
            let is_granted = wish.is_some_and(|(_, binding)| {
                match holders.get(&(set, binding)).map(Vec::as_slice) {
                    None => !is_for_webgpu || binding < MOST_BINDINGS,
                    Some(_) if is_for_webgpu => false,
                    // In Vulkan a texture and a sampler at one binding are one combined descriptor.
                    Some(&[other])
                        if matches!(
                            (other, opaque),
                            (Some(Opaque::Texture(_)), Some(Opaque::Sampler { .. }))
                                | (Some(Opaque::Sampler { .. }), Some(Opaque::Texture(_)))
                        ) =>
                    {
                        true
                    }
                    Some(_) => bound.chosen.is_some(),
                }
            });
            match wish.filter(|_| is_granted) {
                Some((_, binding)) => {
                    holders.entry((set, binding)).or_default().push(opaque);
                    variable.attributes.resource.binding = Some(binding);
                }
                None => homeless.push(bound.variable),
            }
        }
        for id in homeless {
            let resource = &mut self.tree.variables[id].attributes.resource;
            let next = next_in_set.entry(resource.set).or_default();
            while holders.contains_key(&(resource.set, *next)) {
                *next += 1;
            }
            resource.binding = Some(*next);
            *next += 1;
        }
        // The heaps take the next free bindings of the first set: resources, samplers, then counters.
        let first = next_in_set.get(&0).copied().unwrap_or(0);
        let free: Vec<u32> = (first..)
            .filter(|&binding| !holders.contains_key(&(0, binding)))
            .take(3)
            .collect();
        for &id in &self.globals.heap_counters {
            self.tree.variables[id].attributes.resource.binding = Some(free[2]);
        }
        for &(object, id) in &self.globals.heaps {
            self.tree.variables[id].attributes.resource.binding =
                Some(free[usize::from(register_class(object) == 's')]);
        }
    }
}
