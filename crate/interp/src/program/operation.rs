//! Decodes the instructions that do not steer control.

use super::step::{Action, Atomic, Evaluation, ImageStep, Index, Move, Pointer, Space};
use super::{Decoder, Home, MOST_COMPONENTS};
use crate::Moment;
use crate::lanes::Rows;
use shaderscope_ir::*;

impl<'m> Decoder<'m> {
    /// Whether the instruction needs what only a GPU or a linker has.
    pub(super) fn is_beyond_us(&mut self, data: &InstData) -> bool {
        let module = self.module;
        let mut is_unusable = |value: Value| {
            let is_opaque_global = matches!(self.program.homes[value], Home::Nowhere)
                && module.producer(value).is_some()
                && self.layout.constant(value).is_none()
                && !data.results.contains(&value);
            let is_physical =
                module.storage_class(value).is_some() && self.layout.space(value).is_none();
            is_opaque_global
                || is_physical
                || self.layout.size(module.ty(value)) != module.types.components(module.ty(value))
        };
        matches!(data.op, Op::Opaque | Op::OpaqueExit)
            || data
                .callee()
                .is_some_and(|callee| module.is_imported(callee))
            || data
                .operands
                .iter()
                .chain(&data.results)
                .any(|&value| is_unusable(value))
    }

    pub(super) fn refuse(&mut self, inst: Inst) {
        for &result in &self.module[inst].results {
            self.define(result);
        }
        self.push(
            Action::Fail("the interpreter cannot run this instruction"),
            Some((Moment::Ran, inst)),
        );
    }

    /// The variable's rows, which stay its own until its region ends.
    pub(super) fn variable(&mut self, inst: Inst) -> Rows {
        let data = &self.module[inst];
        let size = self.layout.size(self.pointee(data.results[0]));
        let storage = self.allocator.take(size);
        let from = match data.operands.first() {
            Some(&initializer) => self.rows(initializer),
            None if self.allocator.rows > MOST_COMPONENTS => Rows::default(),
            None => self.constant(&self.unset(data, size)),
        };
        self.program.homes[data.results[0]] = Home::Fixed(storage.first as Bits);
        self.push(
            Action::Copy(
                [Move {
                    from,
                    to: storage.first,
                }]
                .into(),
            ),
            Some((Moment::Ran, inst)),
        );
        storage
    }

    pub(super) fn operation(&mut self, inst: Inst) {
        let data = &self.module[inst];
        let action = match data.op.row().evaluator {
            Some(evaluator) => Action::Evaluate(Evaluation {
                evaluator,
                inputs: data
                    .operands
                    .iter()
                    .map(|&operand| (self.module.ty(operand), self.rows(operand)))
                    .collect(),
                indices: data.indices(),
                result: self.module.ty(data.results[0]),
                out: self.out(data),
            }),
            None => self.unevaluated(data),
        };
        self.push(action, Some((Moment::Ran, inst)));
    }

    fn out(&mut self, data: &InstData) -> Rows {
        data.result()
            .map(|result| self.define(result))
            .unwrap_or_default()
    }

    fn all_rows(&mut self, data: &InstData) -> Box<[Rows]> {
        data.operands
            .iter()
            .map(|&operand| self.rows(operand))
            .collect()
    }

    fn pointer(&mut self, pointer: Value) -> Pointer {
        match self.program.homes[pointer] {
            Home::Fixed(address) => Pointer::Fixed(address),
            _ => Pointer::Varying(self.rows(pointer).first),
        }
    }

    /// Of the instruction's first operand.
    fn space(&mut self, data: &InstData) -> Space {
        let space = self.layout.space(data.operands[0]).unwrap_or(Space::Shared);
        self.program.writes_shared_memory |=
            space != Space::Private && data.op.effect() == Effect::Write;
        space
    }

    fn unevaluated(&mut self, data: &'m InstData) -> Action<'m> {
        use Op::*;
        let (op, operands) = (data.op, &data.operands);
        match op {
            Access => self.access(data),
            // A picture on the CPU has one sample in each pixel, at its centre.
            Load | InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                Action::Load {
                    space: self.space(data),
                    pointer: self.pointer(operands[0]),
                    out: self.out(data),
                }
            }
            Store => Action::Store {
                space: self.space(data),
                pointer: self.pointer(operands[0]),
                value: self.rows(operands[1]),
            },
            ArrayLength => self.array_length(data),
            AtomicAdd
            | AtomicMin
            | AtomicMax
            | AtomicAnd
            | AtomicOr
            | AtomicXor
            | AtomicExchange
            | AtomicCompareExchange
            | AtomicLoad => self.atomic(data),
            Dx | Dy | Fwidth | DxFine | DyFine | FwidthFine | DxCoarse | DyCoarse
            | FwidthCoarse => Action::Derivative {
                op,
                operand: self.rows(operands[0]),
                out: self.out(data),
            },
            Combine | ImageOf | ToHandle | FromHandle => Action::Handle {
                op,
                operands: self.all_rows(data),
                out: self.out(data),
            },
            Discard | Terminate => Action::Discard,
            Unreachable => {
                Action::Fail("the program has come to a place that is marked unreachable")
            }
            Demote => Action::Demote,
            ControlBarrier => Action::Barrier,
            EmitVertex | EmitStreamVertex => Action::EmitVertex,
            EndPrimitive | EndStreamPrimitive => Action::EndPrimitive,
            MemoryBarrier => Action::Nothing,
            Bind => {
                self.rows(operands[0]);
                Action::Nothing
            }
            _ => self.image(data),
        }
    }

    /// An index out of range is clamped.
    fn access(&mut self, data: &InstData) -> Action<'m> {
        let types = &self.module.types;
        let (mut ty, mut offset, mut indices) =
            (self.pointee(data.operands[0]), 0 as Bits, Vec::new());
        for &index in &data.operands[1..] {
            let constant = self.module.as_index(index);
            let part = self
                .module
                .accessed_type(ty, &[index])
                .unwrap_or(Type::VOID);
            let stride = self.layout.size(part).min(MOST_COMPONENTS) as Bits;
            let last = self
                .layout
                .length(ty)
                .unwrap_or(MOST_COMPONENTS / stride.max(1) as usize) as Bits
                - 1;
            match (types.as_struct(ty), constant) {
                (Some(definition), Some(member)) => {
                    offset += self
                        .layout
                        .size_of_members(&definition.members[..member as usize])
                        .min(MOST_COMPONENTS) as Bits;
                }
                (None, Some(element)) if Bits::from(element) <= last => {
                    offset += Bits::from(element) * stride
                }
                _ => {
                    let signed = self.module.ty(index) == Type::INT;
                    indices.push(Index {
                        row: self.rows(index).first,
                        signed,
                        last,
                        stride,
                    });
                }
            }
            ty = part;
        }
        match self.pointer(data.operands[0]) {
            Pointer::Fixed(base) if indices.is_empty() => {
                self.program.homes[data.results[0]] = Home::Fixed(base.wrapping_add(offset));
                Action::Nothing
            }
            base => Action::Access {
                base,
                offset,
                indices: indices.into(),
                out: self.out(data).first,
            },
        }
    }

    fn array_length(&mut self, data: &InstData) -> Action<'m> {
        let (types, block, member) = (
            &self.module.types,
            self.pointee(data.operands[0]),
            data.indices()[0],
        );
        let before = types
            .as_struct(block)
            .map_or(&[][..], |definition| &definition.members[..member as usize]);
        let element = types
            .part(block, member)
            .and_then(|array| types.part(array, 0))
            .unwrap_or(Type::VOID);
        let (offset, stride) = (
            self.layout.size_of_members(before),
            self.layout.size(element).max(1),
        );
        Action::ArrayLength {
            pointer: self.rows(data.operands[0]).first,
            offset,
            stride,
            out: self.out(data).first,
        }
    }

    fn atomic(&mut self, data: &InstData) -> Action<'m> {
        let settings = if data.op == Op::AtomicCompareExchange {
            3
        } else {
            2
        };
        Action::Atomic(Box::new(Atomic {
            op: data.op,
            ty: self.module.ty(data.results[0]),
            space: self.space(data),
            pointer: self.rows(data.operands[0]).first,
            values: data.operands[1 + settings..]
                .iter()
                .map(|&value| self.rows(value).first)
                .collect(),
            out: self.out(data).first,
        }))
    }

    fn image(&mut self, data: &'m InstData) -> Action<'m> {
        let types = &self.module.types;
        let first = data
            .operands
            .first()
            .map_or(Type::VOID, |&image| self.module.ty(image));
        let (operands, out) = (self.all_rows(data), self.out(data));
        self.program.writes_shared_memory |= data.op == Op::ImageWrite;
        match types.as_image(types.pointee(first).unwrap_or(first)) {
            Some(image) => Action::Image(Box::new(ImageStep {
                op: data.op,
                image,
                operands,
                roles: data.roles(),
                out,
            })),
            None => Action::Fail("the interpreter cannot run this instruction"),
        }
    }
}
