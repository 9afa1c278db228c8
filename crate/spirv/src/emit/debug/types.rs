//! Describes IR types to a debugger.

use super::{Debug, Describer, PUBLIC};
use crate::emit::Id;
use shaderscope_ir::{Scalar, Scope, Shape, Span, StructType, Type, TypeKind};

const STRUCTURE: u32 = 1;
const FORWARD_DECLARATION: u32 = 16;

impl Describer<'_, '_> {
    pub fn ty(&mut self, ty: Type) -> Id {
        if self.state.types[ty] == 0 {
            let types = &self.emitter.module.types;
            self.state.types[ty] = match types.kind(ty) {
                TypeKind::Shaped(shape) => self.shaped(shape),
                TypeKind::Array {
                    element, length, ..
                } => {
                    let length = self
                        .emitter
                        .array_length(length)
                        .unwrap_or_else(|| self.emitter.uint(0));
                    let element = self.ty(element);
                    self.declare(Debug::DebugTypeArray, &[element, length])
                }
                TypeKind::Struct(id) => self.structure(&types[id]),
                TypeKind::Pointer { .. } => self.unknown("@pointer"),
                TypeKind::Image(_) => self.unknown("@image"),
                TypeKind::Sampler => self.unknown("@sampler"),
                TypeKind::SampledImage(_) => self.unknown("@sampled.image"),
                TypeKind::Void | TypeKind::Opaque(_) => self.unknown("@opaque"),
            };
        }
        self.state.types[ty]
    }

    /// Inlining leaves no signature behind, so a function that is gone is described as taking and
    /// giving nothing.
    pub fn function_type(&mut self, scope: Scope) -> Id {
        let module = self.emitter.module;
        let function = self.state.definitions.get(&scope).copied();
        let result = match function.map_or(Type::VOID, |function| module[function].result) {
            Type::VOID => self.emitter.type_id(Type::VOID),
            result => self.ty(result),
        };
        let mut operands = vec![self.number(PUBLIC), result];
        for &parameter in function.map_or(&[][..], |function| module.parameters(function)) {
            let ty = module.ty(parameter);
            operands.push(self.ty(module.types.pointee(ty).unwrap_or(ty)));
        }
        self.declare(Debug::DebugTypeFunction, &operands)
    }

    fn shaped(&mut self, shape: Shape) -> Id {
        if shape.is_matrix() {
            let operands = [
                self.ty(Type::vector(shape.scalar, shape.rows)),
                self.emitter.uint(shape.columns.into()),
            ];
            if self.is_opencl() {
                return self.declare(Debug::DebugTypeArray, &operands);
            }
            let column_major = self.emitter.constant(Type::BOOL, &[1]);
            return self.declare(
                Debug::DebugTypeMatrix,
                &[operands[0], operands[1], column_major],
            );
        }
        if shape.is_vector() {
            let operands = [self.ty(shape.scalar.into()), self.number(shape.rows.into())];
            return self.declare(Debug::DebugTypeVector, &operands);
        }
        // The set's numbers for `Boolean`, `Float`, `Signed` and `Unsigned`.
        let encoding = match shape.scalar {
            Scalar::Bool => 2,
            Scalar::Float | Scalar::Double | Scalar::Half => 3,
            Scalar::Int8 | Scalar::Int16 | Scalar::Int | Scalar::Int64 => 4,
            Scalar::Uint8 | Scalar::Uint16 | Scalar::Uint | Scalar::Uint64 => 6,
        };
        let mut operands = vec![
            self.text(&shape.to_string()),
            self.emitter.uint(shape.scalar.width()),
            self.number(encoding),
        ];
        if !self.is_opencl() {
            let flags = self.number(0);
            operands.push(flags);
        }
        self.declare(Debug::DebugTypeBasic, &operands)
    }

    /// The IR keeps no sizes, and no places for types, so those are given as zero.
    fn structure(&mut self, definition: &StructType) -> Id {
        let names = &self.emitter.module.names;
        let place = self.place(Span::NOWHERE);
        let zero = self.emitter.uint(0);
        let flags = self.number(PUBLIC);
        let mut members = Vec::new();
        for member in &definition.members {
            let head = [
                self.text(member.name.map_or("", |name| &names[name])),
                self.ty(member.ty),
            ];
            let offset = self
                .emitter
                .uint(member.offset.unwrap_or(0).saturating_mul(8));
            members.push((self.emitter.fresh_id(), head, offset));
        }
        let name = definition.name.map_or("", |name| &names[name]);
        let ids: Vec<Id> = members.iter().map(|&(id, ..)| id).collect();
        // OpenCL's members name their struct and come after it. The other set allows no such
        // forward reference.
        let parent = if self.is_opencl() {
            Some(self.composite(name, zero, PUBLIC, &ids))
        } else {
            None
        };
        for (id, head, offset) in members {
            let operands = [&head[..], &place, parent.as_slice(), &[offset, zero, flags]].concat();
            let (void, operands) = self.extended(Debug::DebugTypeMember, &operands);
            self.emitter.sections.declarations.push_parts(
                rspirv::spirv::Op::ExtInst,
                &[void, id],
                &operands,
            );
        }
        parent.unwrap_or_else(|| self.composite(name, zero, PUBLIC, &ids))
    }

    /// Describes a type that the debug sets have no form for, as a struct that is only declared.
    fn unknown(&mut self, name: &str) -> Id {
        let size = self.declare(Debug::DebugInfoNone, &[]);
        self.composite(name, size, FORWARD_DECLARATION, &[])
    }

    fn composite(&mut self, name: &str, size: Id, flags: u32, members: &[Id]) -> Id {
        let name = self.text(name);
        let unit = self.unit(Span::NOWHERE);
        let place = self.place(Span::NOWHERE);
        let tag = self.number(STRUCTURE);
        let flags = self.number(flags);
        self.declare(
            Debug::DebugTypeComposite,
            &[
                &[name, tag],
                &place[..],
                &[unit, name, size, flags],
                members,
            ]
            .concat(),
        )
    }
}
