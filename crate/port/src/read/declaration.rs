//! Types and variables.

use super::{Reader, Unread};
use crate::Language;
use crate::program::{Field, Item, Struct, Variable};
use shaderscope_ir::spirv::ImageFormat;
use shaderscope_ir::{Diagnostic, Scalar, Shape, Span};
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::types::{Child, Dimension, Image, Length, Opaque, StructId, Texels, Type};
use shaderscope_tree::{Direction, Storage, VariableId};

impl Reader<'_> {
    /// The program's type for one of the tree's. A pointer is what it points to, and a number
    /// that has 64 bits only until it meets another has 32.
    pub(super) fn ty(&mut self, ty: Type, span: Span) -> Type {
        let tree = self.tree;
        let to = self.program.to;
        let lacking = match ty {
            Type::Shaped(shape) => match shape.scalar {
                Scalar::Bool | Scalar::Int | Scalar::Uint | Scalar::Float => return ty,
                Scalar::Half if !to.rules().is_like_glsl => return ty,
                Scalar::Double => {
                    return Type::Shaped(Shape {
                        scalar: Scalar::Float,
                        ..shape
                    });
                }
                Scalar::Int64 => {
                    return Type::Shaped(Shape {
                        scalar: Scalar::Int,
                        ..shape
                    });
                }
                _ => {
                    self.refuse_width(shape.scalar, span);
                    return ty;
                }
            },
            Type::Void => return ty,
            Type::Atomic(scalar) => return Type::vector(scalar, 1),
            Type::Pointer(_) => {
                let pointee = tree
                    .types
                    .as_pointer(ty)
                    .map_or(ty, |pointer| pointer.pointee);
                return self.ty(pointee, span);
            }
            Type::Array(_) if tree.types.as_opaque(ty).is_some() => {
                "an array of textures or samplers"
            }
            Type::Array(_) => {
                let (element, length) = tree.types.indexed(ty).unwrap_or((ty, Length::Unsized));
                let element = self.ty(element, span);
                let length = length.known().map_or(Length::Unsized, Length::Fixed);
                return self.program.types.array(element, length);
            }
            Type::Struct(id) => {
                self.structure(id);
                return ty;
            }
            Type::Opaque(Opaque::Child(Child::Shader)) if to != Language::Sksl => {
                return Type::Opaque(Opaque::Combined(Image::plain(Dimension::Flat)));
            }
            // Only WebGPU hands a shader a frame of video as it is.
            Type::Opaque(Opaque::External) if to != Language::Wgsl => {
                return Type::Opaque(Opaque::Texture(Image::plain(Dimension::Flat)));
            }
            // Its variable has the format.
            Type::Opaque(Opaque::Storage(_)) => return ty,
            Type::Opaque(opaque) if to.opaque_name(opaque).is_some() => return ty,
            Type::Opaque(_) => "this kind of resource",
            _ => "a value of this type",
        };
        let advice = match to {
            Language::Sksl => {
                "a runtime effect can only evaluate a child, which stands for one 2D texture"
            }
            _ => "use a plain texture or buffer for each",
        };
        self.program.refuse(span, lacking, advice);
        ty
    }

    pub(super) fn refuse_width(&mut self, scalar: Scalar, span: Span) {
        let kind = if scalar.is_float() {
            "floats"
        } else {
            "integers"
        };
        let what = format!("{}-bit {kind}", scalar.width());
        self.program.refuse(span, &what, "compute in 32 bits");
    }

    /// As [`Self::ty`], for what is stored, and so would lose by having fewer bits.
    pub(super) fn declared_type(&mut self, ty: Type, span: Span) -> Type {
        if let Some(shape) = self.tree.types.innermost(ty).shape()
            && shape.scalar.width() == 64
        {
            self.refuse_width(shape.scalar, span);
        }
        self.ty(ty, span)
    }

    pub(super) fn structure(&mut self, id: StructId) {
        if self.program.structs.contains_key(&id) {
            return;
        }
        let tree = self.tree;
        let written = &tree.types[id];
        // The structs that WGSL's `modf` and `frexp` give have no place in the source.
        let is_authors = written.span.file.is_some();
        let mut fields = Vec::new();
        for member in &written.members {
            let ty = match is_authors {
                true => self.declared_type(member.ty, member.span),
                false => self.ty(member.ty, member.span),
            };
            if tree.types.has_resources(member.ty) {
                self.program
                    .refuse(member.span, "a texture in a struct", "declare it by itself");
            }
            fields.push(Field {
                span: member.span,
                placement: member.attributes.placement,
                ..Field::new(&tree.names[member.name], ty)
            });
        }
        if fields.is_empty() {
            self.program
                .refuse(written.span, "an empty struct", "give it a member");
        }
        let definition = Struct {
            name: written
                .name
                .map_or("Unnamed", |name| &tree.names[name])
                .into(),
            span: written.span,
            fields,
        };
        self.program.structs.insert(id, definition);
        self.program.items.push(Item::Struct(id));
    }

    /// Where a variable lives. HLSL's front end calls a global that nothing reaches a local.
    pub(super) fn storage(&self, id: VariableId) -> Storage {
        let (tree, variable) = (self.tree, &self.tree[id]);
        let outer = tree.scopes[variable.scope].parent;
        let is_outermost = outer.is_some_and(|outer| tree.scopes[outer].parent.is_none());
        if variable.storage != Storage::Local || !is_outermost || self.held.contains(&id) {
            return variable.storage;
        }
        let block = tree
            .types
            .as_block(variable.ty)
            .and_then(|block| tree.types[block].block);
        if block.is_some_and(|block| block.is_storage_buffer) || tree.types.is_unsized(variable.ty)
        {
            Storage::Buffer
        } else if block.is_some()
            || variable.attributes.resource.is_buffer
            || tree.types.has_resources(variable.ty)
        {
            Storage::Uniform
        } else {
            Storage::Private
        }
    }

    /// Reads a global, unless it is a constant that is too large for 32 bits. Its uses are folded.
    pub(super) fn global(&mut self, id: VariableId) {
        if self.is_split(id) {
            self.split(id);
        } else if self.has_narrow_type(id) {
            self.variable(id);
        }
    }

    pub(super) fn variable(&mut self, id: VariableId) -> VariableId {
        if let Some(&known) = self.variables.get(&id) {
            return known;
        }
        let tree = self.tree;
        let written = &tree[id];
        let ty = match self.narrow_type_of_constant(id) {
            Some(ty) => ty,
            None => self.declared_type(written.ty, written.span),
        };
        let mut variable = Variable {
            span: written.span,
            attributes: written.attributes,
            ..Variable::new(&tree.names[written.name], ty, self.storage(id))
        };
        if let Some(pointer) = tree.types.as_pointer(written.ty) {
            let direction = if pointer.can_write {
                Direction::InOut
            } else {
                Direction::In
            };
            variable.storage = Storage::Parameter(direction);
            variable.points_into = Some(pointer.storage);
        }
        self.describe_resource(id, &mut variable);
        self.describe_port(&mut variable, written.built_in);
        let is_global = variable.is_global();
        let new = self.program.variables.push(variable);
        self.variables.insert(id, new);
        if is_global {
            self.program.items.push(Item::Variable(new));
        }
        match written.initializer {
            Some(value) if self.storage(id) == Storage::Private => {
                self.unread.push(Unread::Initializer(value, new))
            }
            Some(value) if is_global => {
                let warning = Diagnostic::warning(
                    tree[value].span,
                    "in the port this uniform has no first value",
                );
                self.program.report(warning.help("set it from the host"));
            }
            _ => {}
        }
        new
    }

    fn describe_resource(&mut self, id: VariableId, variable: &mut Variable) {
        let (types, attributes) = (&self.tree.types, variable.attributes);
        if let Type::Opaque(Opaque::Storage(image)) = variable.ty {
            let texels = Texels {
                format: attributes.resource.format.unwrap_or(ImageFormat::Unknown),
                is_bgra: false,
                can_read: !attributes.memory.is_write_only,
                can_write: !attributes.memory.is_read_only,
            };
            let formatted = Opaque::Formatted(image, texels);
            variable.ty = Type::Opaque(formatted);
            // A parameter takes the format of what it is given.
            if variable.is_global() {
                self.ty(variable.ty, variable.span);
            }
        }
        let block = types.as_block(self.tree[id].ty).map(|block| &types[block]);
        if variable.is_resource() && (block.is_some() || attributes.resource.is_buffer) {
            variable.packing = Some(self.packing(id));
        }
        if block.is_some() && variable.ty.is_array() {
            self.program.refuse(
                variable.span,
                "an array of blocks",
                "declare each block by itself",
            );
        }
        if let Some(name) = block
            .and_then(|block| block.name)
            .filter(|_| self.open_blocks.contains(&id))
        {
            variable.name = instance_name(&self.tree.names[name]);
        }
    }

    fn packing(&self, id: VariableId) -> Packing {
        let variable = &self.tree[id];
        let block = self.tree.types.as_block(variable.ty);
        let of_block = block.and_then(|block| self.tree.types[block].block?.placement.packing);
        let usual = if self.storage(id) == Storage::Buffer {
            Packing::Std430
        } else {
            Packing::Std140
        };
        variable
            .attributes
            .placement
            .packing
            .or(of_block)
            .unwrap_or(usual)
    }

    /// Whether a variable is a block whose members become variables of their own.
    pub(super) fn is_split(&self, id: VariableId) -> bool {
        let variable = &self.tree[id];
        let Type::Struct(block) = variable.ty else {
            return false;
        };
        let block = &self.tree.types[block];
        let is_cbuffer = self.program.from == Language::Hlsl && block.name == Some(variable.name);
        let is_open = is_cbuffer || self.open_blocks.contains(&id);
        block.block.is_some()
            && match self.storage(id) {
                Storage::Uniform => is_open,
                Storage::Buffer => is_open && block.members.len() == 1,
                _ => true,
            }
    }

    /// Makes a variable of each member of a block. That of a built-in waits until it is named.
    pub(super) fn split(&mut self, id: VariableId) {
        let (written, tree) = (&self.tree[id], self.tree);
        let Type::Struct(block) = written.ty else {
            return;
        };
        if self.storage(id) == Storage::Uniform && !self.variables.contains_key(&id) {
            let name = tree.types[block]
                .name
                .map_or("Uniforms", |name| &tree.names[name]);
            let named = self.program.add_struct(name, Vec::new());
            self.program.remove(Item::Struct(named));
            let instance = self.program.variables.push(Variable {
                span: tree.types[block].span,
                attributes: written.attributes,
                packing: Some(self.packing(id)),
                ..Variable::new(&instance_name(name), Type::Struct(named), Storage::Uniform)
            });
            self.variables.insert(id, instance);
            self.program.items.push(Item::Block(instance));
        }
        for (position, member) in (0..).zip(&tree.types[block].members) {
            if member.built_in.is_none() {
                self.part(id, position);
            }
        }
    }

    /// The variable for a member of a block that is split.
    pub(super) fn part(&mut self, id: VariableId, position: u32) -> VariableId {
        if let Some(&known) = self.parts.get(&(id, position)) {
            return known;
        }
        let tree = self.tree;
        let written = &tree[id];
        let mut variable = Variable::new(
            "fragColor",
            Type::vector(Scalar::Float, 4),
            self.storage(id),
        );
        let mut built_in = None;
        if let Type::Struct(block) = written.ty {
            let member = &tree.types[block].members[position as usize];
            let ty = self.declared_type(member.ty, member.span);
            variable = Variable::new(&tree.names[member.name], ty, self.storage(id));
            variable.span = member.span;
            variable.attributes = member.attributes;
            variable.attributes.resource = written.attributes.resource;
            variable.attributes.memory.is_read_only |= written.attributes.memory.is_read_only;
            let first = tree.types[block].block.and_then(|block| block.location);
            let location = &mut variable.attributes.varying.location;
            *location = location.or(first.map(|first| first + position));
            variable.block = self.variables.get(&id).copied();
            variable.packing =
                Some(self.packing(id)).filter(|_| self.storage(id) == Storage::Buffer);
            built_in = member.built_in;
        } else {
            // It is an element of `gl_FragData`.
            variable.attributes.varying.location = Some(position);
        }
        self.describe_port(&mut variable, built_in);
        let new = match variable.block {
            Some(_) => self.program.variables.push(variable),
            None => self.program.add_global(variable),
        };
        self.parts.insert((id, position), new);
        new
    }
}

/// `Camera` gives `camera`.
fn instance_name(block: &str) -> String {
    if block.chars().all(|letter| !letter.is_lowercase()) {
        return block.to_lowercase();
    }
    let mut letters = block.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_lowercase)
        .chain(letters)
        .collect()
}
