//! What the host binds: blocks, samplers and images, and the one block that gathers loose uniforms.
//!
//! Vulkan has no samplers in structs, so each of those becomes a variable of its own, named by its
//! path.

use super::types::memory_decorations;
use super::{Home, Lowerer};
use crate::attributes::{Attributes, Resource};
use crate::tree::{ExpressionId, ExpressionKind, Storage, Variable, VariableId};
use crate::types::layout::Rules;
use crate::types::{Length, Member, Opaque, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::{self as ir, Decoration, Detail, Name, StructType, TypeKind, Value};

/// Samplers in arrays of structs may make at most this many variables.
const MOST_RESOURCES: usize = 4096;

/// A variable that needs a binding, and the set and binding that the source gave it.
struct Bound {
    pointer: Value,
    set: u32,
    binding: Option<u32>,
    is_counter: bool,
}

impl Lowerer<'_> {
    /// Declares the uniforms and buffers, and gives each a binding.
    pub(super) fn bound_variables(&mut self, ids: &[VariableId]) {
        let tree = self.tree;
        let mut bound = Vec::new();
        let mut loose = ids.to_vec();
        loose.retain(|&id| self.is_loose(id) && self.has_data(tree[id].ty));
        if !loose.is_empty() {
            let pointer = self.gather_uniforms(&loose);
            bound.push(Bound {
                pointer,
                set: 0,
                binding: None,
                is_counter: false,
            });
        }
        // For each binding, where the next atomic counter goes if it gives no offset.
        let mut counter_offsets = FxHashMap::default();
        for &id in ids {
            let variable = &tree[id];
            let Resource {
                set,
                binding,
                is_push_constant,
                ..
            } = variable.attributes.resource;
            self.at(variable.span);
            let is_counter = tree.types.as_opaque(variable.ty) == Some(Opaque::AtomicCounter);
            let resources = tree.types.contents(variable.ty).resources;
            let holds_handles = tree.semantics.is_bindless && self.is_loose(id);
            let mut pointers = Vec::new();
            if tree.types.as_block(variable.ty).is_some() {
                pointers.push(self.block_variable(id));
            } else if self.is_bare_buffer(id) {
                pointers.push(self.bare_buffer(id));
            } else if is_counter {
                let next_offset = counter_offsets.entry(binding).or_default();
                pointers.push(self.counter_variable(variable, next_offset));
                self.resources.insert(id, pointers.clone());
            } else if bound.len().saturating_add(resources) > MOST_RESOURCES {
                let message =
                    format!("there are too many resources: the limit is {MOST_RESOURCES}");
                self.fail(variable.span, message);
            } else if resources > 0 && !holds_handles {
                let name = &tree.names[variable.name];
                self.resource_variables(name, variable.ty, &variable.attributes, &mut pointers);
                self.resources.insert(id, pointers.clone());
            }
            if !is_push_constant && variable.attributes.passed_in.is_none() {
                for pointer in pointers {
                    bound.push(Bound {
                        pointer,
                        set,
                        binding,
                        is_counter,
                    });
                }
            }
        }
        self.assign_bindings(&mut bound);
    }

    /// Whether a uniform is neither a block nor a resource. It may be a struct that holds
    /// resources.
    fn is_loose(&self, id: VariableId) -> bool {
        let ty = self.tree[id].ty;
        self.tree.types.as_block(ty).is_none()
            && self.tree.types.as_opaque(ty).is_none()
            && !self.is_bare_buffer(id)
    }

    /// Whether a variable is a buffer of its own, though its type is no block.
    fn is_bare_buffer(&self, id: VariableId) -> bool {
        self.tree[id].attributes.resource.is_buffer
    }

    /// SPIR-V wants a block. A struct becomes one, and any other type is the one nameless member of
    /// one.
    fn bare_buffer(&mut self, id: VariableId) -> Value {
        let variable = &self.tree[id];
        let rules = Some(Rules::STD140.under(&variable.attributes.placement));
        let definition = if let Type::Struct(of) = variable.ty {
            let source = &self.tree.types[of];
            self.define_struct(source.name, &source.members, rules, true)
        } else {
            let only = Member::new(variable.name, variable.span, variable.ty);
            let name = format!("{}_block", &self.tree.names[variable.name]);
            let name = self.builder.module.names.intern(&name);
            let mut wrapper = self.define_struct(Some(name), &[only], rules, true);
            wrapper.members[0].name = None;
            wrapper
        };
        let class = match variable.storage {
            Storage::Buffer => StorageClass::StorageBuffer,
            _ => StorageClass::Uniform,
        };
        let ty = self.builder.module.types.add_struct(definition);
        let pointer = self.global(variable.name, class, ty);
        let decorations = memory_decorations(&variable.attributes).collect();
        self.builder.module.set_decorations(pointer, decorations);
        self.homes[id] = Some(match variable.ty {
            Type::Struct(_) => Home::Pointer(pointer),
            _ => Home::Member(pointer, 0),
        });
        pointer
    }

    /// The global that the host binds for a variable, if it binds one.
    pub(super) fn bound_pointer(&self, id: VariableId) -> Option<Value> {
        match self.homes[id] {
            Some(Home::Pointer(pointer) | Home::Member(pointer, _)) if self.is_bare_buffer(id) => {
                Some(pointer)
            }
            _ => self.resources.get(&id)?.first().copied(),
        }
    }

    /// First grants the bindings that the source asks for. Then each variable that asked for none,
    /// or for one that it cannot share, gets the lowest that is free in its set.
    fn assign_bindings(&mut self, bound: &mut [Bound]) {
        let mut taken = FxHashSet::default();
        let mut counter_bindings = FxHashSet::default();
        for each in bound.iter_mut() {
            let Some(binding) = each.binding else {
                continue;
            };
            let is_free = taken.insert((each.set, binding));
            if is_free && each.is_counter {
                counter_bindings.insert(binding);
            }
            // Counters with one binding are parts of one buffer.
            let joins_counters = each.is_counter && counter_bindings.contains(&binding);
            if !is_free && !joins_counters && !self.tree.stage.shares_bindings {
                each.binding = None;
            }
        }
        let mut next_in_set = FxHashMap::<u32, u32>::default();
        let module = &mut *self.builder.module;
        for each in bound.iter() {
            let next = next_in_set.entry(each.set).or_default();
            let binding = each.binding.unwrap_or_else(|| {
                while !taken.insert((each.set, *next)) {
                    *next += 1;
                }
                *next
            });
            module.decorate(
                each.pointer,
                Decoration::number(Kind::DescriptorSet, each.set),
            );
            module.decorate(each.pointer, Decoration::number(Kind::Binding, binding));
        }
    }

    /// A global that the debugger does not show as one of the source's variables.
    pub(super) fn global(&mut self, name: Name, class: StorageClass, ty: ir::Type) -> Value {
        let detail = Detail::Variable {
            source: None,
            zeroed: false,
        };
        let pointer = self.builder.var(class, ty, None, detail);
        self.builder.module.suggest_name(pointer, Some(name));
        pointer
    }

    /// Vulkan has no uniforms outside blocks, so these become the members of one named `inputs`.
    fn gather_uniforms(&mut self, ids: &[VariableId]) -> Value {
        let member = |&id: &VariableId| {
            let Variable { name, span, ty, .. } = self.tree[id];
            Member::new(name, span, ty)
        };
        let members: Vec<Member> = ids.iter().map(member).collect();
        // WGSL's only loose uniforms stand for a live number, and its own `inputs` must keep that name.
        let is_live = !self.tree.live_literals.is_empty() && !self.tree.entry_points.is_empty();
        let names = if is_live {
            ["ShaderscopeLive", "shaderscope_live"]
        } else {
            ["Inputs", "inputs"]
        };
        let [type_name, name] = names.map(|name| self.builder.module.names.intern(name));
        let definition = self.define_struct(Some(type_name), &members, Some(Rules::STD140), true);
        let ty = self.builder.module.types.add_struct(definition);
        self.at(members[0].span);
        let (_, extent) = self
            .measurer
            .place_members(&self.tree.types, &members, Rules::STD140);
        if extent.size > i32::MAX as u64 {
            self.fail(
                members[0].span,
                "the uniforms are too large: the limit is 2 GiB",
            );
        }
        let block = self.global(name, StorageClass::Uniform, ty);
        for (position, &id) in (0..).zip(ids) {
            self.homes[id] = Some(Home::Member(block, position));
        }
        block
    }

    fn block_variable(&mut self, id: VariableId) -> Value {
        let variable = &self.tree[id];
        let class = match variable.storage {
            Storage::Buffer => StorageClass::StorageBuffer,
            _ if variable.attributes.resource.is_push_constant => StorageClass::PushConstant,
            _ => StorageClass::Uniform,
        };
        let class = variable.attributes.passed_in.unwrap_or(class);
        let ty = self.blocks_type(variable.ty);
        let pointer = self.global(variable.name, class, ty);
        self.homes[id] = Some(Home::Pointer(pointer));
        pointer
    }

    /// An array of blocks is an array of bindings, and has no stride.
    fn blocks_type(&mut self, ty: Type) -> ir::Type {
        match (ty, self.tree.types.as_array(ty)) {
            (Type::Struct(id), _) => self.block_type(id),
            (_, Some(array)) => {
                let element = self.blocks_type(array.element);
                self.array_type(element, array.length, None)
            }
            _ => ir::Type::VOID,
        }
    }

    /// Vulkan has no atomic counters: each is a `uint` at its offset in a storage buffer.
    fn counter_variable(&mut self, variable: &Variable, next_offset: &mut u32) -> Value {
        let offset = variable.attributes.placement.offset.unwrap_or(*next_offset);
        *next_offset = offset.saturating_add(4 * self.tree.types.components(variable.ty) as u32);
        let ty = self.counters_type(variable.ty);
        let members = vec![ir::Member {
            offset: Some(offset),
            ..ir::Member::new(Some(variable.name), ty)
        }];
        let block = self.builder.module.types.add_struct(StructType {
            name: None,
            members,
            decorations: vec![Decoration::flag(Kind::Block)],
        });
        self.global(variable.name, StorageClass::StorageBuffer, block)
    }

    fn counters_type(&mut self, ty: Type) -> ir::Type {
        let Some(array) = self.tree.types.as_array(ty) else {
            return ir::Type::UINT;
        };
        let element = self.counters_type(array.element);
        self.array_type(
            element,
            array.length,
            Some(4 * self.tree.types.components(array.element) as u32),
        )
    }

    /// Declares each sampler and image in a `ty` that is named `path`, and adds it to `pointers`.
    fn resource_variables(
        &mut self,
        path: &str,
        ty: Type,
        attributes: &Attributes,
        pointers: &mut Vec<Value>,
    ) {
        let tree = self.tree;
        if !tree.types.has_resources(ty) {
            return;
        }
        if tree.types.as_opaque(ty).is_some() {
            let name = self.builder.module.names.intern(path);
            let ty = self.resource_type(ty, attributes);
            let pointer = self.global(name, StorageClass::UniformConstant, ty);
            let mut decorations: Vec<Decoration> = memory_decorations(attributes).collect();
            if let Some(index) = attributes.resource.input_attachment {
                decorations.push(Decoration::number(Kind::InputAttachmentIndex, index));
            }
            self.builder.module.set_decorations(pointer, decorations);
            pointers.push(pointer);
        } else if let Type::Struct(id) = ty {
            for member in &tree.types[id].members {
                let path = format!("{path}.{}", &tree.names[member.name]);
                self.resource_variables(&path, member.ty, attributes, pointers);
            }
        } else if let Some(array) = tree.types.as_array(ty) {
            for index in 0..array.length.known().unwrap_or(0) {
                let path = format!("{path}[{index}]");
                self.resource_variables(&path, array.element, attributes, pointers);
            }
        }
    }

    /// Whether the expression is bound by the host, rather than a bindless handle.
    pub(super) fn is_resource(&self, id: ExpressionId) -> bool {
        self.tree.types.has_resources(self.tree[id].ty)
            && self
                .tree
                .root(id)
                .is_some_and(|root| self.resources.contains_key(&root))
    }

    /// A pointer for each sampler or image in what `id` names.
    pub(super) fn resources_of(&mut self, id: ExpressionId) -> Vec<Value> {
        let tree = self.tree;
        let span = self.tree[id].span;
        let count = tree.types.contents(tree[id].ty).resources;
        // A part of a struct or an array has `count` of the resources of the whole, from `first`
        // on.
        let (whole, first) = match tree[id].kind {
            ExpressionKind::Variable(variable) => return self.resources_of_variable(variable),
            ExpressionKind::BuiltIn(_, ref arguments) if arguments.len() == 1 => {
                return self.resources_of(arguments[0]);
            }
            ExpressionKind::Index(array, index)
                if tree.types.as_opaque(tree[array].ty).is_some() =>
            {
                let pointers = self.resources_of(array);
                let indexed = tree.types.as_array(tree[array].ty);
                let length = indexed.map_or(Length::Unsized, |array| array.length);
                let index = self.index(index, length);
                self.at(span);
                return pointers
                    .into_iter()
                    .map(|pointer| self.access(pointer, &[index]))
                    .collect();
            }
            ExpressionKind::Index(array, index) if tree.fixed_constant(index).is_some() => {
                (array, count * tree.integer(index).unwrap_or(0) as usize)
            }
            ExpressionKind::Member(whole, position) => {
                let Type::Struct(of) = tree[whole].ty else {
                    return Vec::new();
                };
                let earlier = tree.types[of].members[..position as usize].iter();
                let counts = earlier.map(|member| tree.types.contents(member.ty).resources);
                (whole, counts.sum())
            }
            _ => {
                self.fail(
                    span,
                    "Vulkan needs this sampler or image to be a uniform, \
                     or a part of one at a constant index",
                );
                return Vec::new();
            }
        };
        self.resources_of(whole)
            .into_iter()
            .skip(first)
            .take(count)
            .collect()
    }

    fn resources_of_variable(&mut self, id: VariableId) -> Vec<Value> {
        let mut pointers = self.resources.get(&id).cloned().unwrap_or_default();
        for pointer in &mut pointers {
            let types = &self.builder.module.types;
            let is_counter_block = types
                .pointee(self.builder.ty(*pointer))
                .is_some_and(|ty| matches!(types.kind(ty), TypeKind::Struct(_)));
            if is_counter_block {
                let zero = self.builder.module.int(0);
                *pointer = self.builder.access(*pointer, &[zero]);
            }
        }
        pointers
    }
}
