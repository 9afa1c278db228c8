//! Declares types, each once and after its parts.

use super::{Emitter, Id, Words};
use crate::grammar::Kind;
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};
use shaderscope_ir::{
    ArrayLength, ImageType, Module, OpaqueType, Scalar, Shape, SideTable, StructType, Type,
    TypeKind,
};

/// A struct may hold a pointer to its own type, as a buffer address. Such a pointer is first only
/// announced, by `OpTypeForwardPointer`, and is declared once the outermost type that is being
/// written is complete.
#[derive(Default)]
pub(super) struct PendingTypes {
    /// How many type declarations are under way, one inside another.
    depth: usize,
    /// The id of each pointer, and its struct.
    pointers: Vec<(Id, Type)>,
}

impl Emitter<'_> {
    #[inline]
    pub fn type_id(&mut self, ty: Type) -> Id {
        match self.types[ty] {
            0 => self.declare_type(ty),
            id => id,
        }
    }

    /// The id of a type or a constant, which is declared only the first time that it is asked for.
    /// This is known as hash-consing.
    pub fn shared(&mut self, opcode: Op, result_type: Option<Id>, operands: &[u32]) -> Id {
        let key: Words = [opcode as u32]
            .into_iter()
            .chain(result_type)
            .chain(operands.iter().copied())
            .collect();
        if let Some(&id) = self.shared.get(&key) {
            return id;
        }
        let id = self.declare(opcode, result_type, operands);
        self.shared.insert(key, id);
        id
    }

    /// Writes a declaration with a new id, even if there is one just like it.
    pub fn declare(&mut self, opcode: Op, result_type: Option<Id>, operands: &[u32]) -> Id {
        let id = self.fresh_id();
        match result_type {
            Some(ty) => self
                .sections
                .declarations
                .push_parts(opcode, &[ty, id], operands),
            None => self
                .sections
                .declarations
                .push_parts(opcode, &[id], operands),
        }
        id
    }

    fn declare_type(&mut self, ty: Type) -> Id {
        self.pending_types.depth += 1;
        let types = &self.module.types;
        let id = match types.kind(ty) {
            TypeKind::Void => self.declare(Op::TypeVoid, None, &[]),
            TypeKind::Shaped(shape) => self.shaped_type(shape),
            TypeKind::Array {
                element,
                length,
                stride,
            } if self.shows_layout(ty) => self.array_type(element, length, stride),
            TypeKind::Array {
                element, length, ..
            } => self.array_type(element, length, None),
            TypeKind::Struct(id) if self.shows_layout(ty) => self.struct_type(&types[id]),
            TypeKind::Struct(id) => self.struct_type(&without_layout(&types[id])),
            TypeKind::Pointer { pointee, class } => self.pointer_type(class, pointee),
            TypeKind::Image(image) => self.image_type(image),
            TypeKind::Sampler => self.declare(Op::TypeSampler, None, &[]),
            TypeKind::SampledImage(image) => {
                let image = self.image_type(image);
                self.declare(Op::TypeSampledImage, None, &[image])
            }
            TypeKind::Opaque(id) if types[id].instruction.opcode == Op::TypeVoid => {
                self.type_id(Type::VOID)
            }
            TypeKind::Opaque(id) => self.opaque_type(&types[id]),
        };
        self.types[ty] = id;
        while self.pending_types.depth == 1
            && let Some((pointer, pointee)) = self.pending_types.pointers.pop()
        {
            let operands = [
                pointer,
                StorageClass::PhysicalStorageBuffer as u32,
                self.type_id(pointee),
            ];
            self.sections.declarations.push(Op::TypePointer, &operands);
        }
        self.pending_types.depth -= 1;
        id
    }

    /// Whether to write a type's offsets and strides. For naga only the types in buffers have them.
    /// After `pad-buffers`, the values read from a buffer keep its old types, and naga would check
    /// those against WGSL's sizes although their layout no longer means anything.
    fn shows_layout(&self, ty: Type) -> bool {
        !self.for_naga() || self.is_in_buffer[ty]
    }

    fn shaped_type(&mut self, shape: Shape) -> Id {
        if shape.is_matrix() {
            let column = self.type_id(Type::vector(shape.scalar, shape.rows));
            return self.declare(Op::TypeMatrix, None, &[column, shape.columns.into()]);
        }
        if shape.is_vector() {
            let scalar = self.type_id(shape.scalar.into());
            return self.declare(Op::TypeVector, None, &[scalar, shape.rows.into()]);
        }
        let scalar = shape.scalar;
        match scalar {
            Scalar::Half => self.requirements.add(Capability::Float16),
            Scalar::Int16 | Scalar::Uint16 => self.requirements.add(Capability::Int16),
            Scalar::Int8 | Scalar::Uint8 => self.requirements.add(Capability::Int8),
            Scalar::Double => self.requirements.add(Capability::Float64),
            Scalar::Int64 | Scalar::Uint64 => self.requirements.add(Capability::Int64),
            _ => {}
        }
        match scalar {
            Scalar::Bool => self.declare(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => self.declare(Op::TypeFloat, None, &[scalar.width()]),
            _ => self.declare(
                Op::TypeInt,
                None,
                &[scalar.width(), scalar.is_signed().into()],
            ),
        }
    }

    fn array_type(&mut self, element: Type, length: ArrayLength, stride: Option<u32>) -> Id {
        let element = self.type_id(element);
        let id = match self.array_length(length) {
            Some(length) => self.declare(Op::TypeArray, None, &[element, length]),
            None => self.declare(Op::TypeRuntimeArray, None, &[element]),
        };
        if let Some(stride) = stride {
            self.sections
                .annotations
                .push(Op::Decorate, &[id, Decoration::ArrayStride as u32, stride]);
        }
        id
    }

    /// The id of an array's length; `None` for a runtime array.
    pub fn array_length(&mut self, length: ArrayLength) -> Option<Id> {
        match length {
            ArrayLength::Fixed(length) => Some(self.uint(length)),
            ArrayLength::Specialized(length) => Some(self.value(length)),
            ArrayLength::Runtime => None,
        }
    }

    fn struct_type(&mut self, definition: &StructType) -> Id {
        let members: Words = definition
            .members
            .iter()
            .map(|member| self.type_id(member.ty))
            .collect();
        for member in &definition.members {
            self.declare_operands_of(&member.decorations);
        }
        let id = self.declare(Op::TypeStruct, None, &members);
        self.name(id, definition.name);
        self.decorate(id, None, &definition.decorations);
        for (index, member) in (0..).zip(&definition.members) {
            if let Some(name) = member.name {
                self.sections.names.push_with_text(
                    Op::MemberName,
                    &[id, index],
                    &self.module.names[name],
                    &[],
                );
            }
            if let Some(offset) = member.offset {
                self.sections.annotations.push(
                    Op::MemberDecorate,
                    &[id, index, Decoration::Offset as u32, offset],
                );
            }
            self.decorate(id, Some(index), &member.decorations);
        }
        id
    }

    fn pointer_type(&mut self, class: StorageClass, pointee: Type) -> Id {
        self.requirements
            .enumerant(Kind::StorageClass, class as u32);
        let is_undeclared_struct =
            self.types[pointee] == 0 && self.module.types.as_struct(pointee).is_some();
        if class == StorageClass::PhysicalStorageBuffer && is_undeclared_struct {
            let id = self.fresh_id();
            self.sections
                .declarations
                .push(Op::TypeForwardPointer, &[id, class as u32]);
            self.pending_types.pointers.push((id, pointee));
            return id;
        }
        let pointee = self.type_id(pointee);
        self.declare(Op::TypePointer, None, &[class as u32, pointee])
    }

    fn image_type(&mut self, image: ImageType) -> Id {
        self.requirements.image(image);
        let ImageType {
            texel,
            dimension,
            depth,
            arrayed,
            multisampled,
            storage,
            format,
        } = image;
        if arrayed && self.for_naga() {
            // naga splits a coordinate from its layer, and panics unless the type of what is left
            // has been declared.
            self.type_id(Type::vector(Scalar::Int, 2));
            self.type_id(Type::vector(Scalar::Uint, 2));
        }
        let texel = self.type_id(texel.into());
        let sampled = if storage { 2 } else { 1 };
        let operands = [
            texel,
            dimension as u32,
            depth.into(),
            arrayed.into(),
            multisampled.into(),
            sampled,
            format as u32,
        ];
        self.shared(Op::TypeImage, None, &operands)
    }

    fn opaque_type(&mut self, ty: &OpaqueType) -> Id {
        self.requirements.opcode(ty.instruction.opcode);
        let operands = self.tagged_operands(&ty.instruction.operands, &[]);
        self.declare_operands_of(&ty.decorations);
        let id = self.declare(ty.instruction.opcode, None, &operands);
        self.decorate(id, None, &ty.decorations);
        id
    }
}

fn without_layout(definition: &StructType) -> StructType {
    let mut plain = definition.clone();
    for member in &mut plain.members {
        member.offset = None;
        member.decorations.retain(|decoration| {
            !matches!(
                decoration.kind,
                Decoration::MatrixStride | Decoration::RowMajor | Decoration::ColMajor
            )
        });
    }
    plain
}

/// The types of the uniform and storage buffers, and of all their parts.
pub(super) fn types_in_buffers(module: &Module) -> SideTable<Type, bool> {
    let mut pending = Vec::new();
    for global in module.global_variables() {
        if let Some((StorageClass::Uniform | StorageClass::StorageBuffer, ty)) =
            module.types.as_pointer(module.ty(global))
        {
            pending.push(ty);
        }
    }
    let mut is_in_buffer = SideTable::<Type, bool>::default();
    while let Some(ty) = pending.pop() {
        if !is_in_buffer[ty] {
            is_in_buffer[ty] = true;
            match module.types.kind(ty) {
                TypeKind::Array { element, .. } => pending.push(element),
                TypeKind::Struct(id) => {
                    pending.extend(module.types[id].members.iter().map(|member| member.ty))
                }
                _ => {}
            }
        }
    }
    is_in_buffer
}
