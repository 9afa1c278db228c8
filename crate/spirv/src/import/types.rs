//! Type declarations. One that the IR has no form for becomes an opaque type.

use super::{Entity, Importer, Outcome};
use crate::binary::Instruction;
use crate::words::decode_number;
use rspirv::spirv::{self, Dim, ImageFormat, Op, StorageClass};
use rustc_hash::FxHashMap;
use shaderscope_ir::{
    ArrayLength, Decoration, Decorations, ImageType, Member, Opaque, OpaqueType, Scalar, Shape,
    SideTable, StructType, Type, TypeKind, limits,
};

/// What is worked out for each type as it is declared.
#[derive(Clone, Copy, Default)]
struct Facts {
    /// How deeply types nest in it.
    depth: usize,
    /// How many types a walk through all its parts meets.
    parts: usize,
    /// Whether an opaque type is in it, or may be.
    is_exotic: bool,
}

#[derive(Default)]
pub(super) struct TypeFacts {
    of: SideTable<Type, Facts>,
    /// Structs that a pointer has been announced to, by id, until they are defined.
    announced: FxHashMap<u32, Type>,
}

impl TypeFacts {
    pub fn is_exotic(&self, ty: Type) -> bool {
        self.of[ty].is_exotic
    }
}

/// Takes out the decoration that the IR keeps as a field.
fn take_number(decorations: &mut Vec<Decoration>, kind: spirv::Decoration) -> Option<u32> {
    let number = decorations.number(kind);
    decorations.retain(|decoration| decoration.kind != kind);
    number
}

impl Importer<'_> {
    pub fn type_declaration(&mut self, instruction: &Instruction) -> Outcome {
        let Some(id) = instruction.result else {
            return Ok(());
        };
        // The IR has no function types, and a pointer that was declared forward is known already.
        if instruction.opcode == Op::TypeFunction || self.entities[id as usize].is_some() {
            return Ok(());
        }
        let decorations = self.decorations_of(id, None)?;
        let ty = match instruction.opcode {
            Op::TypeStruct => self.struct_type(instruction, id, decorations)?,
            _ => match self.known_type(instruction, decorations.clone())? {
                Some(kind) => self.module.types.intern(kind),
                None => {
                    let operands = self.fixed_operands(self.binary.operands(instruction))?;
                    let instruction = Opaque {
                        opcode: instruction.opcode,
                        set: None,
                        operands,
                    };
                    self.module.types.opaque(OpaqueType {
                        instruction,
                        decorations,
                    })
                }
            },
        };
        self.record(instruction, Entity::Type(ty));
        self.measure(instruction, ty)
    }

    /// Works out a type's [`Facts`] from those of its parts, and refuses one that is too large.
    fn measure(&mut self, instruction: &Instruction, ty: Type) -> Outcome {
        let is_exotic = matches!(self.module.types.kind(ty), TypeKind::Opaque(_));
        let mut facts = Facts {
            depth: 1,
            parts: 1,
            is_exotic,
        };
        for operand in self.binary.operands(instruction) {
            if operand.is_id()
                && let Ok(part) = self.ty(operand.word())
            {
                let part = self.type_facts.of[part];
                facts.depth = facts.depth.max(part.depth + 1);
                facts.parts += part.parts;
                facts.is_exotic |= part.is_exotic;
            }
        }
        if facts.depth > limits::NESTING || facts.parts > limits::COMPONENTS {
            let depth = limits::NESTING;
            let parts = limits::COMPONENTS;
            return Err(self.error(format!(
                "this type is past the limit of {depth} levels or {parts} parts"
            )));
        }
        self.type_facts.of[ty] = facts;
        Ok(())
    }

    /// `OpTypeForwardPointer`: the struct gets its identity now, and its members when it is
    /// declared.
    pub fn announce_pointer(&mut self, id: u32) -> Outcome {
        let is_struct = |id| {
            self.binary
                .definition(id)
                .is_some_and(|pointee| pointee.opcode == Op::TypeStruct)
        };
        let pointer = self
            .binary
            .definition(id)
            .filter(|pointer| pointer.opcode == Op::TypePointer);
        let Some(&[class, pointee]) = pointer
            .map(|pointer| pointer.words)
            .filter(|words| is_struct(words[1]))
        else {
            return Err(self.error("a forward pointer must be a pointer to a struct"));
        };
        if class != StorageClass::PhysicalStorageBuffer as u32 {
            return Err(
                self.error("only a `PhysicalStorageBuffer` pointer can be declared forward")
            );
        }
        let pointee = self.ty(pointee).unwrap_or_else(|_| {
            *self
                .type_facts
                .announced
                .entry(pointee)
                .or_insert_with(|| self.module.types.add_struct(StructType::default()))
        });
        let ty = self
            .module
            .types
            .pointer(StorageClass::PhysicalStorageBuffer, pointee);
        self.type_facts.of[ty] = Facts {
            depth: 1,
            parts: 1,
            is_exotic: true,
        };
        self.entities[id as usize] = Some(Entity::Type(ty));
        Ok(())
    }

    fn struct_type(
        &mut self,
        instruction: &Instruction,
        id: u32,
        decorations: Vec<Decoration>,
    ) -> Outcome<Type> {
        let mut members = Vec::with_capacity(instruction.words.len());
        for (index, &ty) in (0..).zip(instruction.words) {
            let mut decorations = self.decorations_of(id, Some(index))?;
            let offset = take_number(&mut decorations, spirv::Decoration::Offset);
            members.push(Member {
                offset,
                decorations,
                ..Member::new(self.name_of(id, Some(index)), self.ty(ty)?)
            });
        }
        let definition = StructType {
            name: self.name_of(id, None),
            members,
            decorations,
        };
        if let Some(ty) = self.type_facts.announced.remove(&id)
            && let TypeKind::Struct(announced) = self.module.types.kind(ty)
        {
            self.module.types.define_struct(announced, definition);
            return Ok(ty);
        }
        Ok(self.module.types.add_struct(definition))
    }

    /// The IR's form of a type other than a struct; `None` if it has none.
    fn known_type(
        &mut self,
        instruction: &Instruction,
        mut decorations: Vec<Decoration>,
    ) -> Outcome<Option<TypeKind>> {
        let scalar = |scalar| {
            Some(TypeKind::Shaped(Shape {
                scalar,
                rows: 1,
                columns: 1,
            }))
        };
        let stride = take_number(&mut decorations, spirv::Decoration::ArrayStride);
        Ok(match (instruction.opcode, instruction.words) {
            (Op::TypeVoid, _) => Some(TypeKind::Void),
            (Op::TypeBool, _) => scalar(Scalar::Bool),
            (Op::TypeInt, &[width @ (32 | 64), signed]) => {
                scalar(Scalar::integer(width, signed != 0))
            }
            (Op::TypeFloat, [32]) => scalar(Scalar::Float),
            (Op::TypeFloat, [64]) => scalar(Scalar::Double),
            (Op::TypeVector, &[lane, rows @ 2..=4]) => {
                let lane = self.ty(lane)?.shape().filter(|shape| shape.is_scalar());
                lane.map(|shape| {
                    TypeKind::Shaped(Shape {
                        rows: rows as u8,
                        ..shape
                    })
                })
            }
            (Op::TypeMatrix, &[column, columns @ 2..=4]) => {
                let column = self
                    .ty(column)?
                    .shape()
                    .filter(|shape| shape.is_vector() && shape.scalar.is_float());
                column.map(|shape| {
                    TypeKind::Shaped(Shape {
                        columns: columns as u8,
                        ..shape
                    })
                })
            }
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ref length @ ..])
                if decorations.is_empty() =>
            {
                let element = self.ty(element)?;
                self.array_length(length.first().copied())?
                    .map(|length| TypeKind::Array {
                        element,
                        length,
                        stride,
                    })
            }
            // A stride is for pointer arithmetic, which is opaque too.
            (Op::TypePointer, &[class, pointee]) if stride.is_none() => {
                let pointee = self.ty(pointee)?;
                StorageClass::from_u32(class).map(|class| TypeKind::Pointer { pointee, class })
            }
            (Op::TypeImage, &[texel, ref rest @ ..]) => {
                image_type(self.ty(texel)?, rest).map(TypeKind::Image)
            }
            (Op::TypeSampler, _) => Some(TypeKind::Sampler),
            (Op::TypeSampledImage, &[image]) => self
                .module
                .types
                .as_image(self.ty(image)?)
                .map(TypeKind::SampledImage),
            _ => None,
        })
    }

    /// `id` names the length, which a runtime array lacks. `None` for a length of a type that the
    /// IR lacks.
    fn array_length(&mut self, id: Option<u32>) -> Outcome<Option<ArrayLength>> {
        let Some(id) = id else {
            return Ok(Some(ArrayLength::Runtime));
        };
        let length = self.value(id)?;
        if let Some(constant) = self.binary.definition(id)
            && constant.opcode == Op::Constant
        {
            return match u32::try_from(decode_number(constant.words)) {
                Ok(length @ 1..) => Ok(Some(ArrayLength::Fixed(length))),
                _ => Err(self.error("an array's length must be at least 1, and fit in 32 bits")),
            };
        }
        if self.module.ty(length).scalar().is_none() {
            return Ok(None);
        }
        Ok(Some(ArrayLength::Specialized(length)))
    }
}

/// An image whose depth is "unknown" is taken as one that is not for depth. Vulkan ignores the
/// difference.
fn image_type(texel: Type, operands: &[u32]) -> Option<ImageType> {
    let &[
        dimension,
        depth,
        arrayed,
        multisampled,
        sampled @ (1 | 2),
        format,
    ] = operands
    else {
        return None;
    };
    let texel = texel.shape()?;
    if !texel.is_scalar() || texel.scalar == Scalar::Bool {
        return None;
    }
    Some(ImageType {
        texel: texel.scalar,
        dimension: Dim::from_u32(dimension)?,
        depth: depth == 1,
        arrayed: arrayed != 0,
        multisampled: multisampled != 0,
        storage: sampled == 2,
        format: ImageFormat::from_u32(format)?,
    })
}
