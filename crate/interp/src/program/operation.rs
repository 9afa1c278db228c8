//! Decodes the instructions that do not steer control.

use super::step::{Action, Atomic, Evaluation, ImageStep, Index, Move, Pointer, Space, Subgroup};

use super::{Decoder, Home, MOST_COMPONENTS};
use crate::Moment;
use crate::lanes::Rows;
use shaderscope_ir::{Bits, Effect, Inst, InstData, Op, Type, Value};

const CANNOT_RUN: &str = "the interpreter cannot run this instruction";

impl<'m> Decoder<'m> {
    /// Whether the instruction needs what only a GPU or a linker has.
    pub(super) fn is_unsupported(&mut self, data: &InstData) -> bool {
        let module = self.module;
        let mut is_unusable = |value: Value| {
            let is_opaque_global = matches!(self.program.homes[value], Home::Nowhere)
                && module.producer(value).is_some()
                && self.layout.constant(value).is_none()
                && !data.results.contains(&value);
            let is_physical =
                module.storage_class(value).is_some() && self.layout.space(value).is_none();
            // These two differ where the type holds an array of specialized length. Evaluators cannot
            // tell its size, but it can be copied.
            let ty = module.ty(value);
            let only_copies = matches!(data.op, Op::Var | Op::Load | Op::Store | Op::Call);
            let has_unknown_size = self.layout.size(ty) != module.types.components(ty);
            is_opaque_global || is_physical || (has_unknown_size && !only_copies)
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

    /// Decodes an unsupported instruction into a step that fails if it is ever reached.
    pub(super) fn refuse(&mut self, inst: Inst) {
        for &result in &self.module[inst].results {
            self.define(result);
        }
        self.push(Action::Fail(CANNOT_RUN), Some((Moment::Ran, inst)));
    }

    /// Decodes a local `var`, and gives its rows, which stay its own until its region ends.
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
                needs_widening: data.op.needs_widening(
                    self.module.ty(data.operands[0]),
                    self.module.ty(data.results[0]),
                ),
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

    /// Takes rows for the instruction's result, if it has one.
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

    /// The memory that the first operand points into. Notes if the instruction writes to shared
    /// memory.
    fn space(&mut self, data: &InstData) -> Space {
        let space = self.layout.space(data.operands[0]).unwrap_or(Space::Shared);
        self.program.writes_shared_memory |=
            space != Space::Private && data.op.effect() == Effect::Write;
        space
    }

    /// The action for an operation that has no evaluator in the operation table.
    fn unevaluated(&mut self, data: &'m InstData) -> Action<'m> {
        let op = data.op;
        let operands = &data.operands;
        match op {
            Op::Access => self.access(data),
            // A picture on the CPU has one sample in each pixel, at its centre.
            Op::Load
            | Op::InterpolateAtCentroid
            | Op::InterpolateAtSample
            | Op::InterpolateAtOffset => Action::Load {
                space: self.space(data),
                pointer: self.pointer(operands[0]),
                out: self.out(data),
            },
            Op::Store => Action::Store {
                space: self.space(data),
                pointer: self.pointer(operands[0]),
                value: self.rows(operands[1]),
            },
            Op::ArrayLength => self.array_length(data),
            Op::AtomicAdd
            | Op::AtomicMin
            | Op::AtomicMax
            | Op::AtomicAnd
            | Op::AtomicOr
            | Op::AtomicXor
            | Op::AtomicExchange
            | Op::AtomicCompareExchange
            | Op::AtomicLoad => self.atomic(data),
            Op::Dx
            | Op::Dy
            | Op::Fwidth
            | Op::DxFine
            | Op::DyFine
            | Op::FwidthFine
            | Op::DxCoarse
            | Op::DyCoarse
            | Op::FwidthCoarse => Action::Derivative {
                op,
                operand: self.rows(operands[0]),
                out: self.out(data),
            },
            Op::Combine | Op::ImageOf | Op::ToHandle | Op::FromHandle => Action::Handle {
                op,
                operands: self.all_rows(data),
                out: self.out(data),
            },
            _ if op.effect() == Effect::Subgroup => Action::Subgroup(Box::new(Subgroup {
                op,
                detail: &data.detail,
                ty: operands
                    .first()
                    .map_or(Type::VOID, |&value| self.module.ty(value)),
                operands: self.all_rows(data),
                out: self.out(data),
            })),
            Op::Discard | Op::Terminate => Action::Discard,
            Op::Unreachable => {
                Action::Fail("the program has come to a place that is marked unreachable")
            }
            Op::Demote => Action::Demote,
            Op::ControlBarrier => Action::Barrier,
            Op::EmitVertex | Op::EmitStreamVertex => Action::EmitVertex,
            Op::EndPrimitive | Op::EndStreamPrimitive => Action::EndPrimitive,
            Op::MemoryBarrier => Action::Nothing,
            Op::Bind => {
                // A constant gets its rows now, so that an observer can read it.
                self.rows(operands[0]);
                Action::Nothing
            }
            _ => self.image(data),
        }
    }

    /// Constant indices add up to one offset here, and the others are left to the machine. If all
    /// are constant and the base is fixed, the result is a fixed address, and nothing has to run.
    fn access(&mut self, data: &InstData) -> Action<'m> {
        let types = &self.module.types;
        let mut ty = self.pointee(data.operands[0]);
        let mut offset = 0 as Bits;
        let mut indices = Vec::new();
        for &index in &data.operands[1..] {
            let constant = self.module.as_index(index);
            let part = self
                .module
                .accessed_type(ty, &[index])
                .unwrap_or(Type::VOID);
            let stride = self.layout.size(part).min(MOST_COMPONENTS) as Bits;
            let most_elements = MOST_COMPONENTS / stride.max(1) as usize;
            let last = self.layout.length(ty).unwrap_or(most_elements) as Bits - 1;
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
        let types = &self.module.types;
        let block = self.pointee(data.operands[0]);
        let member = data.indices()[0];
        let before = types
            .as_struct(block)
            .map_or(&[][..], |definition| &definition.members[..member as usize]);
        let element = types
            .part(block, member)
            .and_then(|array| types.part(array, 0))
            .unwrap_or(Type::VOID);
        let offset = self.layout.size_of_members(before);
        let stride = self.layout.size(element).max(1);
        Action::ArrayLength {
            pointer: self.rows(data.operands[0]).first,
            offset,
            stride,
            out: self.out(data).first,
        }
    }

    fn atomic(&mut self, data: &InstData) -> Action<'m> {
        // Between the pointer and the values come a scope and one or two memory semantics.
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
        let operands = self.all_rows(data);
        let out = self.out(data);
        self.program.writes_shared_memory |= data.op == Op::ImageWrite;
        match types.as_image(types.pointee(first).unwrap_or(first)) {
            Some(image) => Action::Image(Box::new(ImageStep {
                op: data.op,
                image,
                operands,
                roles: data.roles(),
                out,
            })),
            None => Action::Fail(CANNOT_RUN),
        }
    }
}
