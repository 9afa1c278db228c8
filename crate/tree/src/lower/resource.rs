//! What the host binds: blocks, samplers and images, and the one block that gathers loose uniforms.
//!
//! Vulkan has no samplers in structs, so each of those becomes a variable of its own, named by its path.

use super::types::memory_decorations;
use super::{Home, Lowerer};
use crate::attributes::Attributes;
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
    pub(super) fn bound_variables(&mut self, ids: &[VariableId]) {
        let tree = self.tree;
        let mut bound = Vec::new();
        let is_loose = |&id: &VariableId| {
            tree.types.as_block(tree[id].ty).is_none()
                && tree.types.as_opaque(tree[id].ty).is_none()
        };
        let loose: Vec<VariableId> = ids
            .iter()
            .copied()
            .filter(|id| is_loose(id) && self.has_data(tree[*id].ty))
            .collect();
        if !loose.is_empty() {
            bound.push(Bound {
                pointer: self.gather_uniforms(&loose),
                set: 0,
                binding: None,
                is_counter: false,
            });
        }
        let mut counter_offsets = FxHashMap::default();
        for &id in ids {
            let variable = &tree[id];
            self.at(variable.span);
            let is_counter = tree.types.as_opaque(variable.ty) == Some(Opaque::AtomicCounter);
            let mut pointers = Vec::new();
            if tree.types.as_block(variable.ty).is_some() {
                pointers.push(self.block_variable(id));
            } else if is_counter {
                pointers.push(
                    self.counter_variable(
                        variable,
                        counter_offsets
                            .entry(variable.attributes.resource.binding)
                            .or_default(),
                    ),
                );
                self.resources.insert(id, pointers.clone());
            } else if bound
                .len()
                .saturating_add(tree.types.contents(variable.ty).resources)
                > MOST_RESOURCES
            {
                self.fail(
                    variable.span,
                    format!("there are too many resources: the limit is {MOST_RESOURCES}"),
                );
            } else if tree.types.has_resources(variable.ty)
                && !(self.tree.semantics.is_bindless && is_loose(&id))
            {
                self.resource_variables(
                    &tree.names[variable.name],
                    variable.ty,
                    &variable.attributes,
                    &mut pointers,
                );
                self.resources.insert(id, pointers.clone());
            }
            let (set, binding) = (
                variable.attributes.resource.set,
                variable.attributes.resource.binding,
            );
            let pointers = pointers
                .into_iter()
                .filter(|_| !variable.attributes.resource.is_push_constant);
            bound.extend(pointers.map(|pointer| Bound {
                pointer,
                set,
                binding,
                is_counter,
            }));
        }
        self.assign_bindings(&mut bound);
    }

    /// OpenGL counts the bindings of each kind of resource apart, so of those that collide the later ones move.
    fn assign_bindings(&mut self, bound: &mut [Bound]) {
        let (mut taken, mut counters, is_vulkan) = (
            FxHashSet::default(),
            FxHashSet::default(),
            self.tree.stage.shares_bindings,
        );
        for each in bound.iter_mut() {
            let is_kept = |&binding: &u32| {
                let is_free = taken.insert((each.set, binding));
                is_vulkan
                    || (each.is_counter
                        && (if is_free {
                            counters.insert(binding)
                        } else {
                            counters.contains(&binding)
                        }))
                    || is_free
            };
            each.binding = each.binding.filter(is_kept);
        }
        let mut next = FxHashMap::<u32, u32>::default();
        for each in bound.iter() {
            let next = next.entry(each.set).or_default();
            let binding = each.binding.unwrap_or_else(|| {
                while !taken.insert((each.set, *next)) {
                    *next += 1;
                }
                *next
            });
            self.builder.module.decorate(
                each.pointer,
                Decoration::number(Kind::DescriptorSet, each.set),
            );
            self.builder
                .module
                .decorate(each.pointer, Decoration::number(Kind::Binding, binding));
        }
    }

    pub(super) fn global(&mut self, name: Name, class: StorageClass, ty: ir::Type) -> Value {
        let pointer = self.builder.var(
            class,
            ty,
            None,
            Detail::Variable {
                source: None,
                zeroed: false,
            },
        );
        self.builder.module.suggest_name(pointer, Some(name));
        pointer
    }

    fn gather_uniforms(&mut self, ids: &[VariableId]) -> Value {
        let member = |&id: &VariableId| {
            let Variable { name, span, ty, .. } = self.tree[id];
            Member::new(name, span, ty)
        };
        let members: Vec<Member> = ids.iter().map(member).collect();
        let [type_name, name] =
            ["Inputs", "inputs"].map(|name| self.builder.module.names.intern(name));
        let definition = self.define_struct(Some(type_name), &members, Some(Rules::STD140), true);
        let ty = self.builder.module.types.add_struct(definition);
        self.at(members[0].span);
        if self
            .measurer
            .place_members(&self.tree.types, &members, Rules::STD140)
            .1
            .size
            > i32::MAX as u64
        {
            self.fail(
                members[0].span,
                "the uniforms are too large: the limit is 2 GiB",
            );
        }
        let block = self.global(name, StorageClass::Uniform, ty);
        (0..)
            .zip(ids)
            .for_each(|(position, &id)| self.homes[id] = Some(Home::Member(block, position)));
        block
    }

    fn block_variable(&mut self, id: VariableId) -> Value {
        let variable = &self.tree[id];
        let class = match variable.storage {
            Storage::Buffer => StorageClass::StorageBuffer,
            _ if variable.attributes.resource.is_push_constant => StorageClass::PushConstant,
            _ => StorageClass::Uniform,
        };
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

    fn resource_variables(
        &mut self,
        path: &str,
        ty: Type,
        attributes: &Attributes,
        pointers: &mut Vec<Value>,
    ) {
        let tree = self.tree;
        match (ty, tree.types.as_array(ty)) {
            _ if !tree.types.has_resources(ty) => {}
            _ if tree.types.as_opaque(ty).is_some() => {
                let (name, ty) = (
                    self.builder.module.names.intern(path),
                    self.resource_type(ty, attributes),
                );
                let pointer = self.global(name, StorageClass::UniformConstant, ty);
                let attachment = attributes
                    .resource
                    .input_attachment
                    .map(|index| Decoration::number(Kind::InputAttachmentIndex, index));
                self.builder.module.set_decorations(
                    pointer,
                    memory_decorations(attributes).chain(attachment).collect(),
                );
                pointers.push(pointer);
            }
            (Type::Struct(id), _) => {
                for member in &tree.types[id].members {
                    self.resource_variables(
                        &format!("{path}.{}", &tree.names[member.name]),
                        member.ty,
                        attributes,
                        pointers,
                    );
                }
            }
            (_, Some(array)) => {
                for index in 0..array.length.known().unwrap_or(0) {
                    self.resource_variables(
                        &format!("{path}[{index}]"),
                        array.element,
                        attributes,
                        pointers,
                    );
                }
            }
            _ => {}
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
        let (tree, span) = (self.tree, self.tree[id].span);
        let count = tree.types.contents(tree[id].ty).resources;
        let (whole, first) = match tree[id].kind {
            ExpressionKind::Variable(variable) => return self.resources_of_variable(variable),
            ExpressionKind::BuiltIn(_, ref arguments) if arguments.len() == 1 => {
                return self.resources_of(arguments[0]);
            }
            ExpressionKind::Index(array, index)
                if tree.types.as_opaque(tree[array].ty).is_some() =>
            {
                let pointers = self.resources_of(array);
                let index = self.index(
                    index,
                    tree.types
                        .as_array(tree[array].ty)
                        .map_or(Length::Unsized, |array| array.length),
                );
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
                (
                    whole,
                    tree.types[of].members[..position as usize]
                        .iter()
                        .map(|member| tree.types.contents(member.ty).resources)
                        .sum(),
                )
            }
            _ => {
                self.fail(
                    span,
                    "Vulkan needs this sampler or image to be a uniform, or a part of one at a constant index",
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
